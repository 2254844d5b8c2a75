kind: openapi-3.2
why: The QUERY method, additional operations, a whole-query parameter, the cookie style and shared media types all reach the wire.
spec:
  openapi: 3.2.0
  info: {title: Herbarium, version: "1"}
  paths:
    /sheets:
      query:
        operationId: searchSheets
        requestBody:
          required: true
          content: {application/json: {$ref: "#/components/mediaTypes/Search"}}
      get:
        operationId: listSheets
        parameters:
          - name: filter
            in: querystring
            content:
              application/x-www-form-urlencoded:
                schema: {type: object, properties: {genus: {type: string}, year: {type: integer}}}
          - {name: room, in: cookie, style: cookie, schema: {type: string}}
      post:
        operationId: importSheets
        requestBody:
          required: true
          content: {application/jsonl: {itemSchema: {type: object, properties: {genus: {type: string}}}}}
      additionalOperations:
        PURGE: {operationId: purgeSheets}
  components:
    mediaTypes:
      Search: {schema: {type: object, properties: {genus: {type: string}}}}
calls:
  - tool: search_sheets
    arguments: {genus: Carex}
    expect_request: {method: QUERY, target: "/sheets", json: {genus: Carex}}
    expect_result: {is_error: false}
  - tool: list_sheets
    arguments: {filter: {genus: Carex, year: 1902}, room: "a%20b"}
    expect_request: {method: GET, target: "/sheets?genus=Carex&year=1902", headers: {cookie: "room=a%20b"}}
    expect_result: {is_error: false}
  - tool: import_sheets
    arguments: {body: "{\"genus\":\"Poa\"}\n"}
    expect_request: {method: POST, target: "/sheets", headers: {content-type: application/jsonl}, text: "{\"genus\":\"Poa\"}\n"}
    expect_result: {is_error: false}
  - tool: purge_sheets
    arguments: {}
    expect_request: {method: PURGE, target: "/sheets"}
    expect_result: {is_error: false}
