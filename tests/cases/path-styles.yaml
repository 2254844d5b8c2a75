kind: parameter-style
why: Label and matrix values carry their own punctuation, and explode changes how lists and objects are joined.
spec:
  openapi: 3.1.0
  info: {title: Map tiles, version: "1"}
  paths:
    /label/{plain}/{spread}:
      get:
        operationId: by_label
        parameters:
          - {name: plain, in: path, required: true, style: label, schema: {type: array, items: {type: string}}}
          - {name: spread, in: path, required: true, style: label, explode: true, schema: {type: array, items: {type: string}}}
        responses: {"200": {description: ok}}
    /matrix/{layer}/{at}:
      get:
        operationId: by_matrix
        parameters:
          - {name: layer, in: path, required: true, style: matrix, schema: {type: array, items: {type: string}}}
          - {name: at, in: path, required: true, style: matrix, explode: true, schema: {$ref: "#/components/schemas/Point"}}
        responses: {"200": {description: ok}}
    /simple/{at}:
      get:
        operationId: by_point
        parameters:
          - {name: at, in: path, required: true, schema: {$ref: "#/components/schemas/Point"}}
          - {name: X-Near, in: header, explode: true, schema: {$ref: "#/components/schemas/Point"}}
          - {name: within, in: query, content: {application/json: {schema: {$ref: "#/components/schemas/Point"}}}}
        responses: {"200": {description: ok}}
  components:
    schemas:
      Point: {type: object, properties: {row: {type: integer}, col: {type: integer}}}
calls:
  - tool: by_label
    arguments: {plain: [road, rail], spread: [road, rail]}
    expect_request: {method: GET, target: "/label/.road,rail/.road.rail"}
    expect_result: {is_error: false}
  - tool: by_matrix
    arguments: {layer: [road, rail], at: {row: 4, col: 7}}
    expect_request: {method: GET, target: "/matrix/;layer=road,rail/;row=4;col=7"}
    expect_result: {is_error: false}
  - tool: by_point
    arguments: {at: {row: 4, col: 7}, X-Near: {row: 1, col: 2}, within: {row: 9}}
    expect_request: {method: GET, target: "/simple/row,4,col,7?within=%7B%22row%22%3A9%7D", headers: {x-near: "row=1,col=2"}}
    expect_result: {is_error: false}
