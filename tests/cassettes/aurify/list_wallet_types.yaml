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
    uri: http://bff.invalid/wallet-types
  response:
    body:
      string: '{"status":true,"statusCode":200,"message":"OK","data":[{"id":"2f85df9e-dfca-5bbc-b9b7-7fe7255dcba7","name":"BCA
        (Bank Central Asia)","type":"bank","nature":"asset"},{"id":"10bd15e4-bfda-522d-9853-a35204dedec4","name":"Mandiri","type":"bank","nature":"asset"},{"id":"3bc149ad-00e8-502a-b006-b1c6473cfb1e","name":"Bank
        Jago","type":"bank","nature":"asset"},{"id":"a9998443-7b57-52d5-99c0-012c9fd6023d","name":"GoPay
        (Gojek)","type":"e-wallet","nature":"asset"},{"id":"f33a59f8-12fc-5163-ac44-7120e380c8a1","name":"OVO
        (Grab)","type":"e-wallet","nature":"asset"},{"id":"4a34b617-c4d2-5828-855c-b8f431ab457a","name":"DANA","type":"e-wallet","nature":"asset"},{"id":"63acc7f7-49f3-536e-8e5f-837b217ccc81","name":"Dompet
        Fisik (Cash)","type":"physical","nature":"asset"},{"id":"6ce1c58d-2b0c-531f-b5d3-ef2f39b15f41","name":"Koperasi
        Syariah","type":"others","nature":"asset"},{"id":"3482fb16-32de-5ee3-93bf-d473de626ea5","name":"BCA
        Credit Card","type":"credit_card","nature":"liability"}]}'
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
