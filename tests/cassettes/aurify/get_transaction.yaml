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
    body: null
    headers:
      accept:
      - application/json
      authorization:
      - Bearer SCRUBBED-UPSTREAM-TOKEN
    method: GET
    uri: http://bff.invalid/transactions/f50592bf-30b5-4a2f-a274-a1bb30242274
  response:
    body:
      string: '{"status":true,"statusCode":200,"message":"OK","data":{"id":"f50592bf-30b5-4a2f-a274-a1bb30242274","wallet_id":"698a475a-b350-4922-8789-6af61b96b13f","category_id":"00000000-0000-0000-0000-000000000000","category_name":"Deposit
        Awal","category_type":"income","amount":30000000,"transaction_date":"2026-10-01T00:00:00Z","description":"Deposit
        awal"}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: ''
metadata:
  api_key: false
  arguments: '{"id": "f50592bf-30b5-4a2f-a274-a1bb30242274"}'
version: 1
