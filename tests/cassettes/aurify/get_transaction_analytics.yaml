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
    body: '{"walletID":"698a475a-b350-4922-8789-6af61b96b13f","dateOption":{"year":2026}}'
    headers:
      accept:
      - application/json
      authorization:
      - Bearer SCRUBBED-UPSTREAM-TOKEN
      content-type:
      - application/json
    method: POST
    uri: http://bff.invalid/dashboard/transactions
  response:
    body:
      string: '{"status":true,"statusCode":200,"message":"OK","data":[{"category_id":"0e355c70-ff09-56ce-8b89-ebacaabb6b89","category_name":"Gaji
        Bulanan","category_type":"income","parent_category_name":"Gaji/Pendapatan
        Tetap","total_amount":43500000,"total_transactions":3},{"category_id":"00000000-0000-0000-0000-000000000000","category_name":"Deposit
        Awal","category_type":"income","total_amount":30000000,"total_transactions":1},{"category_id":"66239d17-3320-4c98-9b8c-fb8d84827085","category_name":"Investasi","category_type":"expense","total_amount":14100000,"total_transactions":2},{"category_id":"8ff756fb-ed82-54a1-9a7c-95fc66d431ed","category_name":"Sewa
        Rumah/Kontrakan","category_type":"expense","parent_category_name":"Perumahan","total_amount":10500000,"total_transactions":3},{"category_id":"00000000-0000-0000-0000-000000000012","category_name":"Cash
        Out","category_type":"fund_transfer","parent_category_name":"Pindah Dana","total_amount":5983500,"total_transactions":6},{"category_id":"5078a52e-06ab-5ac1-8d32-4ce6709bd533","category_name":"Jualan
        Online","category_type":"income","parent_category_name":"Pendapatan Sampingan","total_amount":1927500,"total_transactions":3},{"category_id":"7d352afe-3305-553f-8ba3-8381192e0d7e","category_name":"Tagihan
        PLN/PDAM/Gas","category_type":"expense","parent_category_name":"Tagihan &
        Utilitas","total_amount":1582500,"total_transactions":3}]}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: ''
metadata:
  api_key: false
  arguments: '{"walletID": "698a475a-b350-4922-8789-6af61b96b13f", "dateOption": {"year":
    2026}}'
version: 1
