interactions:
- request:
    body: null
    headers:
      accept:
      - application/json
    method: GET
    uri: http://bff.invalid/cases/1
  response:
    body:
      string: '{"id":"1","clientName":"Sample Client One","service":"US_VISA","status":"DOCUMENTS_PENDING","country":"BR","createdAt":"2025-01-15T10:00:00.000Z"}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: ''
metadata:
  api_key: false
  arguments: '{"caseId": "1"}'
version: 1
