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
    uri: http://bff.invalid/categories?type=expense
  response:
    body:
      string: '{"status":true,"statusCode":200,"message":"OK","data":[{"group_name":"Kebutuhan
        Pokok","type":"expense","categories":[{"id":"0815ade5-a72e-5d9f-9b37-479052713e62","name":"Makanan
        & Minuman"},{"id":"7539a72d-eaff-5b9d-810d-4ed5f38ef481","name":"Belanja Bulanan"}]},{"group_name":"Transportasi
        & Kendaraan","type":"expense","categories":[{"id":"b99f1fda-827c-58c7-b217-8d11455b14d4","name":"Parkir
        & Tol"}]},{"group_name":"Tagihan & Utilitas","type":"expense","categories":[{"id":"7d352afe-3305-553f-8ba3-8381192e0d7e","name":"Tagihan
        PLN/PDAM/Gas"}]},{"group_name":"Hiburan & Rekreasi","type":"expense","categories":[{"id":"f97fd134-040c-5bdb-aa0c-3df39bac32c5","name":"Langganan
        Digital"}]},{"group_name":"Perumahan","type":"expense","categories":[{"id":"8ff756fb-ed82-54a1-9a7c-95fc66d431ed","name":"Sewa
        Rumah/Kontrakan"}]},{"group_name":"Investasi","type":"expense","categories":[{}]}]}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: ''
metadata:
  api_key: false
  arguments: '{"type": "expense"}'
version: 1
