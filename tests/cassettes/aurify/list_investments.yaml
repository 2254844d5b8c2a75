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
    uri: http://bff.invalid/investments?page=1&page_size=2&sort_by=amount&sort_order=asc&search=a&code=XAU
  response:
    body:
      string: '{"status":true,"statusCode":200,"message":"OK","data":{"investments":[{"id":"c39274f1-b5fb-405e-8b56-0527b5f519b4","code":"XAU","user_id":"133b38e0-d79d-4558-b77f-08d23bd383a2","wallet_id":"698a475a-b350-4922-8789-6af61b96b13f","quantity":0.25,"amount":11000000,"initial_valuation":44000000,"date":"2026-10-06T00:00:00.000Z","description":"Savings
        in XAU","asset":{"code":"XAU","name":"Gold","unit":"Troy Ounce","toUSD":3000,"toEUR":2625,"toIDR":48000000},"created_at":"2027-01-02T15:57:43.914Z","updated_at":"2027-01-02T15:57:43.914Z"}],"total":1,"page":1,"page_size":2,"total_pages":1}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: ''
metadata:
  api_key: false
  arguments: '{"page": 1, "page_size": 2, "sort_by": "amount", "sort_order": "asc",
    "search": "a", "code": "XAU"}'
version: 1
