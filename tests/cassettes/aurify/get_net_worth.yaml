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
    method: POST
    uri: http://bff.invalid/dashboard/net-worth
  response:
    body:
      string: '{"status":true,"statusCode":200,"message":"OK","data":{"user_id":"133b38e0-d79d-4558-b77f-08d23bd383a2","total":70335000,"slices":[{"label":"Cash
        & Bank Accounts","amount":55455000,"percentage":78.84,"details":{"item_count":4,"description":"Asset
        wallets"}},{"label":"Investments","amount":14880000,"percentage":21.16,"details":{"item_count":2,"unrealized_gain":780000}}]}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: ''
metadata:
  api_key: false
  arguments: '{}'
version: 1
