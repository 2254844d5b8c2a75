kind: media-type
why: Text is sent as it is, base64 as the bytes that it stands for, and an upload as multipart even where JSON is listed too.
spec:
  openapi: 3.1.0
  info: {title: Radio archive, version: "1"}
  paths:
    /playlist:
      put:
        operationId: set_playlist
        requestBody:
          required: true
          content: {application/xml: {schema: {type: object, properties: {track: {type: string}}}}}
        responses: {"200": {description: ok, content: {text/csv: {}}}}
    /jingle:
      put:
        operationId: set_jingle
        requestBody:
          required: true
          content: {audio/wav: {}}
        responses: {"200": {description: ok}}
    /cover:
      put:
        operationId: set_cover
        requestBody:
          required: true
          content:
            application/json: {schema: {$ref: "#/components/schemas/Cover"}}
            multipart/form-data: {schema: {$ref: "#/components/schemas/Cover"}}
        responses: {"200": {description: ok}}
  components:
    schemas:
      Cover: {type: object, properties: {picture: {type: string, contentMediaType: image/png}}}
calls:
  - tool: set_playlist
    arguments: {body: "<track>One</track>"}
    expect_request: {method: PUT, target: "/playlist", headers: {content-type: application/xml, accept: text/csv}, text: "<track>One</track>"}
    expect_result: {is_error: false}
  - tool: set_jingle
    arguments: {body: "UklGRg=="}
    expect_request: {method: PUT, target: "/jingle", headers: {content-type: audio/wav}, text: RIFF}
    expect_result: {is_error: false}
  - tool: set_cover
    arguments: {picture: "UE5H"}
    expect_request: {method: PUT, target: "/cover", body_contains: ["Content-Type: image/png\r\n\r\nPNG\r\n"]}
    expect_result: {is_error: false}
