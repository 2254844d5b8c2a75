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
    body: '{"walletID":"698a475a-b350-4922-8789-6af61b96b13f","range":{"start":"2026-01-01","end":"2026-12-31"},"aggregation":"monthly"}'
    headers:
      accept:
      - application/json
      authorization:
      - Bearer SCRUBBED-UPSTREAM-TOKEN
      content-type:
      - application/json
    method: POST
    uri: http://bff.invalid/dashboard/balance
  response:
    body:
      string: '{"status":true,"statusCode":200,"message":"OK","data":[{"year":2026,"month":10,"transaction_count":8,"closing_balance":28143000,"total_income":45150000,"total_expense":17007000,"net_change":28143000},{"year":2026,"month":11,"transaction_count":7,"opening_balance":28143000,"closing_balance":34163500,"total_income":15142500,"total_expense":9122000,"net_change":6020500},{"year":2026,"month":12,"transaction_count":6,"opening_balance":34163500,"closing_balance":43261500,"total_income":15135000,"total_expense":6037000,"net_change":9098000}]}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: ''
metadata:
  api_key: false
  arguments: '{"walletID": "698a475a-b350-4922-8789-6af61b96b13f", "range": {"start":
    "2026-01-01", "end": "2026-12-31"}, "aggregation": "monthly"}'
version: 1
