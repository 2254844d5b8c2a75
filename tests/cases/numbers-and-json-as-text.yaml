kind: parameter-values
why: A number in a URL has no exponent, and JSON in a header is ASCII.
spec:
  openapi: 3.0.3
  info: {title: Coin rates, version: "1"}
  paths:
    /rates:
      get:
        operationId: get_rate
        parameters:
          - {name: amount, in: query, schema: {type: number}}
          - {name: units, in: query, schema: {type: integer}}
          - name: Context
            in: header
            content: {application/json: {schema: {type: object, properties: {shop: {type: string}}}}}
        responses: {"200": {description: ok}}
calls:
  - tool: get_rate
    arguments: {amount: 1.0e-8, units: 1.0e+16}
    expect_request: {method: GET, target: "/rates?amount=0.00000001&units=10000000000000000"}
    expect_result: {is_error: false}
  - tool: get_rate
    arguments: {Context: {shop: Café}}
    expect_request: {method: GET, target: /rates, headers: {context: '{"shop":"Caf\u00e9"}'}}
    expect_result: {is_error: false}
