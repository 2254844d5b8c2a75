interactions:
- request:
    body: null
    headers:
      accept:
      - application/json
    method: GET
    uri: http://bff.invalid/services
  response:
    body:
      string: '[{"id":"US_VISA","label":"US Visa Application"},{"id":"DIGITAL_NOMAD_VISA","label":"Digital
        Nomad Visa"},{"id":"CITIZENSHIP_APPLICATION","label":"Citizenship Application"},{"id":"SPANISH_DRIVERS_LICENSE","label":"Spanish
        Driver''s License Exchange"}]'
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
