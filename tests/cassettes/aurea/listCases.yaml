interactions:
- request:
    body: null
    headers:
      accept:
      - application/json
    method: GET
    uri: http://bff.invalid/cases
  response:
    body:
      string: '[{"id":"1","clientName":"Sample Client One","service":"US_VISA","status":"DOCUMENTS_PENDING","country":"BR","createdAt":"2025-01-15T10:00:00.000Z"},{"id":"2","clientName":"Sample
        Client Two","service":"DIGITAL_NOMAD_VISA","status":"INTAKE","country":"US","createdAt":"2025-02-03T09:30:00.000Z"},{"id":"3","clientName":"Sample
        Client Three","service":"CITIZENSHIP_APPLICATION","status":"IN_REVIEW","country":"CO","createdAt":"2025-03-20T14:15:00.000Z"},{"id":"4","clientName":"Sample
        Client Four","service":"SPANISH_DRIVERS_LICENSE","status":"SUBMITTED","country":"AR","createdAt":"2025-04-08T08:45:00.000Z"}]'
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
