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
    body: '{"from_wallet_id":"395f63ef-6ee5-4522-9b22-c5a4b7d7f613","to_wallet_id":"1f45917c-a4b9-4177-880e-a7f1531a33c2","amount":20.5,"admin_fee":1,"transaction_date":"2026-03-05T10:00:00+07:00","cash_out_category_id":"00000000-0000-0000-0000-000000000012","cash_in_category_id":"00000000-0000-0000-0000-000000000011"}'
    headers:
      accept:
      - application/json
      authorization:
      - Bearer SCRUBBED-UPSTREAM-TOKEN
      content-type:
      - application/json
    method: POST
    uri: http://bff.invalid/transactions/transfer
  response:
    body:
      string: '{"status":true,"statusCode":201,"message":"OK","data":{"cash_out_transaction_id":"cb0f4d56-4e82-4420-8e4f-70f347313d90","cash_in_transaction_id":"c80fabc8-f25b-4556-99d6-d8751d979fe0","from_wallet_id":"395f63ef-6ee5-4522-9b22-c5a4b7d7f613","to_wallet_id":"1f45917c-a4b9-4177-880e-a7f1531a33c2","amount":20.5,"date":"2026-03-05T03:00:00Z"}}'
    headers:
      content-type:
      - application/json
    status:
      code: 201
      message: ''
metadata:
  api_key: false
  arguments: '{"from_wallet_id": "395f63ef-6ee5-4522-9b22-c5a4b7d7f613", "to_wallet_id":
    "1f45917c-a4b9-4177-880e-a7f1531a33c2", "amount": 20.5, "admin_fee": 1, "transaction_date":
    "2026-03-05T10:00:00+07:00"}'
version: 1
