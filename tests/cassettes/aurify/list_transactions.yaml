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
    uri: http://bff.invalid/transactions?page_size=2&sort_by=amount&date_from=2020-01-01T00%3A00%3A00%2B07%3A00
  response:
    body:
      string: '{"status":true,"statusCode":200,"message":"OK","data":{"transactions":[{"id":"f50592bf-30b5-4a2f-a274-a1bb30242274","wallet_id":"698a475a-b350-4922-8789-6af61b96b13f","category_id":"00000000-0000-0000-0000-000000000000","category_name":"Deposit
        Awal","category_type":"income","amount":30000000,"transaction_date":"2026-10-01T00:00:00Z","description":"Deposit
        awal","wallet_name":"BCA Payroll"},{"id":"d07adc02-4986-4488-a398-592a970901db","wallet_id":"698a475a-b350-4922-8789-6af61b96b13f","category_id":"0e355c70-ff09-56ce-8b89-ebacaabb6b89","category_name":"Gaji
        Bulanan","category_type":"income","amount":14500000,"transaction_date":"2026-11-01T01:00:00Z","description":"Salary","wallet_name":"BCA
        Payroll"}],"total":47,"page_size":2,"has_next":true,"next_cursor":"d07adc02-4986-4488-a398-592a970901db","next_cursor_date":"2026-11-01T01:00:00Z","next_cursor_amount":14500000}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: ''
metadata:
  api_key: false
  arguments: '{"page_size": 2, "sort_by": "amount", "date_from": "2020-01-01T00:00:00+07:00"}'
version: 1
