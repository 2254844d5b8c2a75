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
    uri: http://bff.invalid/wallets/1f45917c-a4b9-4177-880e-a7f1531a33c2
  response:
    body:
      string: '{"status":true,"statusCode":200,"message":"OK"}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: ''
metadata:
  api_key: false
  arguments: '{"id": "1f45917c-a4b9-4177-880e-a7f1531a33c2", "confirm": true}'
version: 1
