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
    uri: http://bff.invalid/wallets/17de6c5a-7a3d-4fd0-ae2c-6f1ed9771aa6
  response:
    body:
      string: '{"status":true,"statusCode":200,"message":"OK","data":{"id":"17de6c5a-7a3d-4fd0-ae2c-6f1ed9771aa6","user_id":"133b38e0-d79d-4558-b77f-08d23bd383a2","name":"Holiday
        Fund","number":"0000000005","wallet_type_id":"3bc149ad-00e8-502a-b006-b1c6473cfb1e","wallet_type":"bank","wallet_type_name":"Bank
        Jago","wallet_type_nature":"asset","wallet_type_detail":{"id":"3bc149ad-00e8-502a-b006-b1c6473cfb1e","name":"Bank
        Jago","type":"bank","nature":"asset"},"created_at":"2026-10-01T00:00:00Z","updated_at":"2026-10-01T00:00:00Z"}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: ''
metadata:
  api_key: false
  arguments: '{"id": "17de6c5a-7a3d-4fd0-ae2c-6f1ed9771aa6"}'
version: 1
