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
    method: DELETE
    uri: http://bff.invalid/budgets/bb5f37c3-13e8-41b6-83b4-27af025f26da
  response:
    body:
      string: '{"status":true,"statusCode":200,"message":"OK","data":{"id":"bb5f37c3-13e8-41b6-83b4-27af025f26da","user_id":"133b38e0-d79d-4558-b77f-08d23bd383a2","scope":"category","category_id":"0815ade5-a72e-5d9f-9b37-479052713e62","category_name":"Makanan
        & Minuman","wallet_scope":"395f63ef-6ee5-4522-9b22-c5a4b7d7f613","wallet_id":"395f63ef-6ee5-4522-9b22-c5a4b7d7f613","monthly_limit":200,"period":"2026-03","created_at":"2027-01-02T15:57:44Z","updated_at":"2027-01-02T15:57:44Z"}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: ''
metadata:
  api_key: false
  arguments: '{"id": "bb5f37c3-13e8-41b6-83b4-27af025f26da", "confirm": true}'
version: 1
