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
    uri: http://bff.invalid/wallets
  response:
    body:
      string: '{"status":true,"statusCode":200,"message":"OK","data":[{"id":"17de6c5a-7a3d-4fd0-ae2c-6f1ed9771aa6","user_id":"133b38e0-d79d-4558-b77f-08d23bd383a2","name":"Holiday
        Fund","number":"0000000005","wallet_type_id":"3bc149ad-00e8-502a-b006-b1c6473cfb1e","wallet_type":"bank","wallet_type_name":"Bank
        Jago","wallet_type_nature":"asset","wallet_type_detail":{"id":"3bc149ad-00e8-502a-b006-b1c6473cfb1e","name":"Bank
        Jago","type":"bank","nature":"asset"},"created_at":"2026-10-01T00:00:00Z","updated_at":"2026-10-01T00:00:00Z"},{"id":"b8015b08-77ec-4278-aec5-111981923460","user_id":"133b38e0-d79d-4558-b77f-08d23bd383a2","name":"BCA
        Card","number":"0000000004","balance":13527500,"wallet_type_id":"3482fb16-32de-5ee3-93bf-d473de626ea5","wallet_type":"credit_card","wallet_type_name":"BCA
        Credit Card","wallet_type_nature":"liability","wallet_type_detail":{"id":"3482fb16-32de-5ee3-93bf-d473de626ea5","name":"BCA
        Credit Card","type":"credit_card","nature":"liability"},"created_at":"2026-10-01T00:00:00Z","updated_at":"2026-10-01T00:00:00Z","transaction_count":10},{"id":"f8e2b5a8-6dad-4c6f-be10-9c6d0275f90b","user_id":"133b38e0-d79d-4558-b77f-08d23bd383a2","name":"Cash","number":"-","balance":615000,"wallet_type_id":"63acc7f7-49f3-536e-8e5f-837b217ccc81","wallet_type":"physical","wallet_type_name":"Dompet
        Fisik (Cash)","wallet_type_nature":"asset","wallet_type_detail":{"id":"63acc7f7-49f3-536e-8e5f-837b217ccc81","name":"Dompet
        Fisik (Cash)","type":"physical","nature":"asset"},"created_at":"2026-10-01T00:00:00Z","updated_at":"2026-10-01T00:00:00Z","transaction_count":4},{"id":"80ac829a-d0ad-4363-a818-22b2a06c0142","user_id":"133b38e0-d79d-4558-b77f-08d23bd383a2","name":"GoPay","number":"080000000002","balance":578500,"wallet_type_id":"a9998443-7b57-52d5-99c0-012c9fd6023d","wallet_type":"e-wallet","wallet_type_name":"GoPay
        (Gojek)","wallet_type_nature":"asset","wallet_type_detail":{"id":"a9998443-7b57-52d5-99c0-012c9fd6023d","name":"GoPay
        (Gojek)","type":"e-wallet","nature":"asset"},"created_at":"2026-10-01T00:00:00Z","updated_at":"2026-10-01T00:00:00Z","transaction_count":10},{"id":"698a475a-b350-4922-8789-6af61b96b13f","user_id":"133b38e0-d79d-4558-b77f-08d23bd383a2","name":"BCA
        Payroll","number":"0000000001","balance":54261500,"wallet_type_id":"2f85df9e-dfca-5bbc-b9b7-7fe7255dcba7","wallet_type":"bank","wallet_type_name":"BCA
        (Bank Central Asia)","wallet_type_nature":"asset","wallet_type_detail":{"id":"2f85df9e-dfca-5bbc-b9b7-7fe7255dcba7","name":"BCA
        (Bank Central Asia)","type":"bank","nature":"asset"},"created_at":"2026-10-01T00:00:00Z","updated_at":"2026-10-01T00:00:00Z","transaction_count":23}]}'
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
