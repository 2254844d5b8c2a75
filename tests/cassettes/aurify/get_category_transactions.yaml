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
    body: '{"categoryID":"00000000-0000-0000-0000-000000000000","dateOption":{"range":{"start":"2026-01-01","end":"2026-12-31"}}}'
    headers:
      accept:
      - application/json
      authorization:
      - Bearer SCRUBBED-UPSTREAM-TOKEN
      content-type:
      - application/json
    method: POST
    uri: http://bff.invalid/dashboard/category-transactions
  response:
    body:
      string: '{"status":true,"statusCode":200,"message":"OK","data":[{"transaction_id":"da6ae09a-f227-46b7-ab7f-6662791e7213","description":"Deposit
        awal","transaction_date":"2026-10-01T00:00:00.000Z","amount":750000,"wallet_name":"Cash"},{"transaction_id":"e68fb66d-6927-46f3-9972-1d2a0cbf1a6a","description":"Deposit
        awal","transaction_date":"2026-10-01T00:00:00.000Z","amount":400000,"wallet_name":"GoPay"},{"transaction_id":"f50592bf-30b5-4a2f-a274-a1bb30242274","description":"Deposit
        awal","transaction_date":"2026-10-01T00:00:00.000Z","amount":30000000,"wallet_name":"BCA
        Payroll"}]}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: ''
metadata:
  api_key: false
  arguments: '{"categoryID": "00000000-0000-0000-0000-000000000000", "dateOption":
    {"range": {"start": "2026-01-01", "end": "2026-12-31"}}}'
version: 1
