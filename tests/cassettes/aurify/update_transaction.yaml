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
    uri: http://bff.invalid/transactions/daca6d9b-6d58-4778-9737-c7e80b6bfbe2
  response:
    body:
      string: "{\"status\":true,\"statusCode\":200,\"message\":\"OK\",\"data\":{\"id\":\"daca6d9b-6d58-4778-9737-c7e80b6bfbe2\",\"wallet_id\":\"395f63ef-6ee5-4522-9b22-c5a4b7d7f613\",\"category_id\":\"0815ade5-a72e-5d9f-9b37-479052713e62\",\"category_name\":\"Makanan
        & Minuman\",\"category_type\":\"expense\",\"amount\":20.5,\"transaction_date\":\"2026-03-05T03:00:00Z\",\"description\":\"Kopi
        & ku\xE9\"}}"
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: ''
- request:
    body: null
    headers:
      accept:
      - application/json
      authorization:
      - Bearer SCRUBBED-UPSTREAM-TOKEN
    method: GET
    uri: http://bff.invalid/wallets/1f45917c-a4b9-4177-880e-a7f1531a33c2
  response:
    body:
      string: '{"status":true,"statusCode":200,"message":"OK","data":{"id":"1f45917c-a4b9-4177-880e-a7f1531a33c2","user_id":"133b38e0-d79d-4558-b77f-08d23bd383a2","name":"Cassette
        2","number":"002","balance":20.5,"wallet_type_id":"2f85df9e-dfca-5bbc-b9b7-7fe7255dcba7","wallet_type":"bank","wallet_type_name":"BCA
        (Bank Central Asia)","wallet_type_nature":"asset","wallet_type_detail":{"id":"2f85df9e-dfca-5bbc-b9b7-7fe7255dcba7","name":"BCA
        (Bank Central Asia)","type":"bank","nature":"asset"},"created_at":"2027-01-02T15:57:44Z","updated_at":"2027-01-02T15:57:44Z"}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: ''
- request:
    body: '{"wallet_id":"1f45917c-a4b9-4177-880e-a7f1531a33c2","category_id":"0815ade5-a72e-5d9f-9b37-479052713e62","amount":20.5,"transaction_date":"2026-03-05T03:00:00Z"}'
    headers:
      accept:
      - application/json
      authorization:
      - Bearer SCRUBBED-UPSTREAM-TOKEN
      content-type:
      - application/json
    method: PUT
    uri: http://bff.invalid/transactions/daca6d9b-6d58-4778-9737-c7e80b6bfbe2
  response:
    body:
      string: "{\"status\":true,\"statusCode\":200,\"message\":\"OK\",\"data\":{\"id\":\"daca6d9b-6d58-4778-9737-c7e80b6bfbe2\",\"wallet_id\":\"1f45917c-a4b9-4177-880e-a7f1531a33c2\",\"category_id\":\"0815ade5-a72e-5d9f-9b37-479052713e62\",\"category_name\":\"Makanan
        & Minuman\",\"category_type\":\"expense\",\"amount\":20.5,\"transaction_date\":\"2026-03-05T03:00:00Z\",\"description\":\"Kopi
        & ku\xE9\"}}"
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: ''
metadata:
  api_key: false
  arguments: '{"id": "daca6d9b-6d58-4778-9737-c7e80b6bfbe2", "wallet_id": "1f45917c-a4b9-4177-880e-a7f1531a33c2"}'
version: 1
