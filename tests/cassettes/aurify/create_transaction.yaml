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
    body: "{\"wallet_id\":\"395f63ef-6ee5-4522-9b22-c5a4b7d7f613\",\"category_id\":\"0815ade5-a72e-5d9f-9b37-479052713e62\",\"amount\":20.5,\"transaction_date\":\"2026-03-05T10:00:00+07:00\",\"description\":\"Kopi
      & ku\xE9\"}"
    headers:
      accept:
      - application/json
      authorization:
      - Bearer SCRUBBED-UPSTREAM-TOKEN
      content-type:
      - application/json
    method: POST
    uri: http://bff.invalid/transactions
  response:
    body:
      string: "{\"status\":true,\"statusCode\":201,\"message\":\"OK\",\"data\":{\"id\":\"daca6d9b-6d58-4778-9737-c7e80b6bfbe2\",\"wallet_id\":\"395f63ef-6ee5-4522-9b22-c5a4b7d7f613\",\"category_id\":\"0815ade5-a72e-5d9f-9b37-479052713e62\",\"category_name\":\"Makanan
        & Minuman\",\"category_type\":\"expense\",\"amount\":20.5,\"transaction_date\":\"2026-03-05T03:00:00Z\",\"description\":\"Kopi
        & ku\xE9\"}}"
    headers:
      content-type:
      - application/json
    status:
      code: 201
      message: ''
metadata:
  api_key: false
  arguments: '{"wallet_id": "395f63ef-6ee5-4522-9b22-c5a4b7d7f613", "category_id":
    "0815ade5-a72e-5d9f-9b37-479052713e62", "amount": 20.5, "transaction_date": "2026-03-05T10:00:00+07:00",
    "description": "Kopi & ku\u00e9"}'
version: 1
