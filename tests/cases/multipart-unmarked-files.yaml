kind: form-and-multipart
why: A file may have no type or no fixed name, and its length limit counts bytes.
spec:
  openapi: 3.1.0
  info: {title: Scrapbook, version: "1"}
  paths:
    /scans:
      post:
        operationId: add_scans
        requestBody:
          content: {multipart/form-data: {schema: {properties: {cover: {}, pages: {type: array, items: {}}}}}}
        responses: {"200": {description: ok}}
    /notes:
      post:
        operationId: add_note
        requestBody:
          content: {multipart/form-data: {schema: {properties: {note: {format: binary, maxLength: 5}, extra: {}}}}}
        responses: {"200": {description: ok}}
    /clippings:
      post:
        operationId: add_clippings
        requestBody:
          content:
            multipart/form-data:
              schema: {properties: {title: {type: string}}, additionalProperties: {type: string, format: binary}}
        responses: {"200": {description: ok}}
calls:
  - tool: add_scans
    arguments: {cover: aGVsbG8=, pages: [b25l]}
    expect_request: {method: POST, target: /scans, body_contains: ['filename="cover"', "\r\n\r\nhello\r\n", "\r\n\r\none\r\n"]}
    expect_result: {is_error: false}
  - tool: add_note
    arguments: {note: aGVsbG8=, extra: b25l}
    expect_request: {method: POST, target: /notes, body_contains: ["\r\n\r\nhello\r\n", "\r\n\r\nb25l\r\n"]}
    expect_result: {is_error: false}
  - tool: add_clippings
    arguments: {title: b25l, first: aGVsbG8=}
    expect_request: {method: POST, target: /clippings, body_contains: ['filename="first"', "\r\n\r\nhello\r\n", "\r\n\r\nb25l\r\n"]}
    expect_result: {is_error: false}
