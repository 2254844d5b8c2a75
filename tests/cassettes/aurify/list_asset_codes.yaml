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
    uri: http://bff.invalid/investments/asset-codes
  response:
    body:
      string: '{"status":true,"statusCode":200,"message":"OK","data":{"asset_codes":[{"code":"XAU","name":"Gold","unit":"Troy
        Ounce","toUSD":3000,"toEUR":2625,"toIDR":48000000},{"code":"XAG","name":"Silver","unit":"Troy
        Ounce","toUSD":35,"toEUR":30.625,"toIDR":560000},{"code":"XPT","name":"Platinum","unit":"Troy
        Ounce"},{"code":"BTC","name":"Bitcoin","toUSD":90000,"toEUR":78750,"toIDR":1440000000},{"code":"ETH","name":"Ethereum","toUSD":3200,"toEUR":2800,"toIDR":51200000},{"code":"USD","name":"US
        Dollar","toUSD":1,"toEUR":0.875,"toIDR":16000}]}}'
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
