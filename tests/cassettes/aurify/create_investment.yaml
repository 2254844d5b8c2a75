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
    body: '{"description":"Investment purchase","code":"XAG","quantity":0.5,"amount":100,"date":"2026-03-05","wallet_id":"395f63ef-6ee5-4522-9b22-c5a4b7d7f613","initial_valuation":0}'
    headers:
      accept:
      - application/json
      authorization:
      - Bearer SCRUBBED-UPSTREAM-TOKEN
      content-type:
      - application/json
    method: POST
    uri: http://bff.invalid/investments
  response:
    body:
      string: '{"status":true,"statusCode":201,"message":"OK","data":{"id":"7ae59ece-304b-4e46-8a99-ef7a4b4da549","code":"XAG","user_id":"133b38e0-d79d-4558-b77f-08d23bd383a2","wallet_id":"395f63ef-6ee5-4522-9b22-c5a4b7d7f613","quantity":0.5,"amount":100,"initial_valuation":200,"date":"2026-03-05T00:00:00.000Z","description":"Investment
        purchase","asset":{"code":"XAG","name":"Silver","unit":"Troy Ounce","toUSD":35,"toEUR":30.625,"toIDR":560000},"created_at":"2027-01-02T15:57:44.678Z","updated_at":"2027-01-02T15:57:44.678Z"}}'
    headers:
      content-type:
      - application/json
    status:
      code: 201
      message: ''
metadata:
  api_key: false
  arguments: '{"code": "XAG", "quantity": 0.5, "amount": 100, "date": "2026-03-05",
    "wallet_id": "395f63ef-6ee5-4522-9b22-c5a4b7d7f613"}'
version: 1
