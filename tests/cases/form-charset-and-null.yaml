kind: form-and-multipart
why: A body is written in the charset that it claims, and a null clears a nullable form field without adding an item to a list.
spec:
  openapi: 3.0.3
  info: {title: Guest book, version: "1"}
  paths:
    /guests:
      post:
        operationId: sign
        requestBody:
          content:
            application/x-www-form-urlencoded; charset=ISO-8859-1:
              schema:
                type: object
                properties:
                  name: {type: string}
                  town: {type: string, nullable: true}
                  pets: {type: array, nullable: true, items: {type: string}}
        responses: {"200": {description: ok}}
      put:
        operationId: greet
        requestBody: {content: {text/plain; charset=utf-16le: {schema: {type: string}}}}
        responses: {"200": {description: ok}}
calls:
  - tool: sign
    arguments: {name: Zoé, town: null, pets: null}
    expect_request: {method: POST, target: /guests, text: name=Zo%E9&town=}
    expect_result: {is_error: false}
  - tool: sign
    arguments: {name: €}
    expect_request: null
    expect_result: {is_error: true, text_contains: [ISO-8859-1]}
  - tool: greet
    arguments: {body: Hi}
    expect_request: {method: PUT, target: /guests, text: "H\0i\0"}
    expect_result: {is_error: false}
