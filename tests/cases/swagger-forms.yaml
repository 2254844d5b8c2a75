kind: swagger-2
why: Swagger's formData becomes a form, or multipart when it has a file, and each collectionFormat keeps its delimiter.
spec:
  swagger: "2.0"
  info: {title: Print shop, version: "1"}
  basePath: /replaced-by-the-base-url
  paths:
    /orders:
      post:
        operationId: addOrder
        parameters:
          - {name: inks, in: formData, type: array, items: {type: string}}
          - {name: trays, in: formData, type: array, items: {type: integer}, collectionFormat: multi}
          - {name: sizes, in: query, type: array, items: {type: string}, collectionFormat: tsv}
          - {name: folds, in: query, type: array, items: {type: string}, collectionFormat: pipes}
          - {name: cuts, in: query, type: array, items: {type: array, items: {type: integer}}, collectionFormat: pipes}
        responses: {"200": {description: ok}}
      put:
        operationId: editOrder
        parameters:
          - {name: order, in: body, schema: {type: object, properties: {note: {type: string, x-nullable: true}}}}
        responses: {"200": {description: ok}}
    /artwork:
      post:
        operationId: addArtwork
        parameters:
          - {name: sheet, in: formData, type: file, required: true}
        responses: {"200": {description: ok}}
calls:
  - tool: add_order
    arguments: {cuts: ["1,2", "3"]}
    expect_request: {method: POST, target: "/orders?cuts=1,2|3"}
    expect_result: {is_error: false}
  - tool: add_order
    arguments: {inks: [cyan, black], sizes: [A4, A5], folds: [z, gate]}
    expect_request: {method: POST, target: "/orders?sizes=A4%09A5&folds=z%7Cgate", form: {inks: "cyan,black"}}
    expect_result: {is_error: false}
  - tool: add_order
    arguments: {trays: [1, 2]}
    expect_request: {method: POST, target: "/orders", text: "trays=1&trays=2"}
    expect_result: {is_error: false}
  - tool: edit_order
    arguments: {note: null}
    expect_request: {method: PUT, target: "/orders", json: {note: null}}
    expect_result: {is_error: false}
  - tool: add_artwork
    arguments: {sheet: "aW5r"}
    expect_request: {method: POST, target: "/artwork", headers: {content-type: multipart/form-data}, body_contains: ['name="sheet"; filename=', "\r\n\r\nink\r\n"]}
    expect_result: {is_error: false}
