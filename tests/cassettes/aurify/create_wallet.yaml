interactions:
- request:
    body: null
    headers:
      accept:
      - application/json
      authorization:
      - Bearer SCRUBBED-CALLER-TOKEN
    method: POST
    uri: http://auth.invalid/auth/pat/exchange
  response:
    body:
      string: '{"status":true,"statusCode":200,"message":"OK","data":{"accessToken":"SCRUBBED-UPSTREAM-TOKEN","expiresIn":300,"scopes":["wallet:read","wallet:write","transaction:read","transaction:write","budget:read","budget:write","investment:read","investment:write","analytics:read","profile:read","profile:write"]}}'
    headers:
      content-type:
      - application/json
    status:
      code: 201
      message: ''
- request:
    body: '{"wallet_type_id":"2f85df9e-dfca-5bbc-b9b7-7fe7255dcba7","name":"Cassette","number":"001","balance":1000}'
    headers:
      accept:
      - application/json
      authorization:
      - Bearer SCRUBBED-UPSTREAM-TOKEN
      content-type:
      - application/json
    method: POST
    uri: http://bff.invalid/wallets
  response:
    body:
      string: '{"status":true,"statusCode":201,"message":"OK","data":{"id":"395f63ef-6ee5-4522-9b22-c5a4b7d7f613","user_id":"133b38e0-d79d-4558-b77f-08d23bd383a2","name":"Cassette","number":"001","balance":1000,"wallet_type_id":"2f85df9e-dfca-5bbc-b9b7-7fe7255dcba7","wallet_type":"bank","wallet_type_name":"BCA
        (Bank Central Asia)","wallet_type_nature":"asset"}}'
    headers:
      content-type:
      - application/json
    status:
      code: 201
      message: ''
metadata:
  api_key: false
  arguments: '{"wallet_type_id": "2f85df9e-dfca-5bbc-b9b7-7fe7255dcba7", "name": "Cassette",
    "number": "001", "balance": 1000}'
version: 1
