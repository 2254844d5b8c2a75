kind: query-styles
why: The fields of a whole-query parameter go in the styles that its encoding gives them.
spec:
  openapi: 3.2.0
  info: {title: Trail finder, version: "1"}
  paths:
    /trails:
      get:
        operationId: find_trails
        parameters:
          - name: search
            in: querystring
            required: true
            content:
              application/x-www-form-urlencoded:
                schema:
                  required: [grades]
                  properties: {grades: {type: array, items: {type: integer}}, near: {type: object}}
                encoding: {grades: {explode: false}, near: {contentType: application/json}}
        responses: {"200": {description: ok}}
calls:
  - tool: find_trails
    arguments: {grades: [1, 2], near: {km: 5}}
    expect_request: {method: GET, target: '/trails?grades=1,2&near={"km":5}'}
    expect_result: {is_error: false}
  - tool: find_trails
    arguments: {}
    expect_request: null
    expect_result: {is_error: true, text_contains: [grades]}
