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
    uri: http://bff.invalid/wallets/395f63ef-6ee5-4522-9b22-c5a4b7d7f613
  response:
    body:
      string: '{"status":true,"statusCode":200,"message":"OK","data":{"id":"395f63ef-6ee5-4522-9b22-c5a4b7d7f613","user_id":"133b38e0-d79d-4558-b77f-08d23bd383a2","name":"Cassette
        1","number":"001","balance":978.5,"wallet_type_id":"2f85df9e-dfca-5bbc-b9b7-7fe7255dcba7","wallet_type":"bank","wallet_type_name":"BCA
        (Bank Central Asia)","wallet_type_nature":"asset","wallet_type_detail":{"id":"2f85df9e-dfca-5bbc-b9b7-7fe7255dcba7","name":"BCA
        (Bank Central Asia)","type":"bank","nature":"asset"},"created_at":"2027-01-02T15:57:44Z","updated_at":"2027-01-02T15:57:44Z"}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: ''
- request:
    body: '{"scope":"category","category_id":"0815ade5-a72e-5d9f-9b37-479052713e62","wallet_id":"395f63ef-6ee5-4522-9b22-c5a4b7d7f613","period":"2026-03","monthly_limit":100}'
    headers:
      accept:
      - application/json
      authorization:
      - Bearer SCRUBBED-UPSTREAM-TOKEN
      content-type:
      - application/json
    method: POST
    uri: http://bff.invalid/budgets
  response:
    body:
      string: '{"status":true,"statusCode":201,"message":"OK","data":{"id":"bb5f37c3-13e8-41b6-83b4-27af025f26da","user_id":"133b38e0-d79d-4558-b77f-08d23bd383a2","scope":"category","category_id":"0815ade5-a72e-5d9f-9b37-479052713e62","category_name":"Makanan
        & Minuman","wallet_scope":"395f63ef-6ee5-4522-9b22-c5a4b7d7f613","wallet_id":"395f63ef-6ee5-4522-9b22-c5a4b7d7f613","monthly_limit":100,"period":"2026-03","created_at":"2027-01-02T15:57:44Z","updated_at":"2027-01-02T15:57:44Z"}}'
    headers:
      content-type:
      - application/json
    status:
      code: 201
      message: ''
metadata:
  api_key: false
  arguments: '{"scope": "category", "category_id": "0815ade5-a72e-5d9f-9b37-479052713e62",
    "wallet_id": "395f63ef-6ee5-4522-9b22-c5a4b7d7f613", "period": "2026-03", "monthly_limit":
    100}'
version: 1
