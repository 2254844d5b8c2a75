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
    body: '{"description":"Investment sale","asset_code":"XAG","quantity":0.5,"amount":100,"date":"2026-03-05","wallet_id":"395f63ef-6ee5-4522-9b22-c5a4b7d7f613"}'
    headers:
      accept:
      - application/json
      authorization:
      - Bearer SCRUBBED-UPSTREAM-TOKEN
      content-type:
      - application/json
    method: POST
    uri: http://bff.invalid/investments/sell
  response:
    body:
      string: '{"status":true,"statusCode":200,"message":"OK","data":{"sold_records":[{"id":"44b147f8-6bc7-4db1-9516-05ced653c84f","investment_id":"7ae59ece-304b-4e46-8a99-ef7a4b4da549","user_id":"133b38e0-d79d-4558-b77f-08d23bd383a2","wallet_id":"395f63ef-6ee5-4522-9b22-c5a4b7d7f613","quantity":0.5,"sell_price":200,"amount":100,"date":"2026-03-05T00:00:00.000Z","description":"Investment
        sale","asset":{"code":"XAG","name":"Silver","unit":"Troy Ounce","toUSD":35,"toEUR":30.625,"toIDR":560000}}]}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: ''
metadata:
  api_key: false
  arguments: '{"asset_code": "XAG", "quantity": 0.5, "amount": 100, "date": "2026-03-05",
    "wallet_id": "395f63ef-6ee5-4522-9b22-c5a4b7d7f613", "confirm": true}'
version: 1
