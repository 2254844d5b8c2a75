kind: spec-violations
why: Slips that leave the meaning clear are read as they were meant.
spec_text: |
  openapi: 3.0
  paths:
    /clocks/{clock}/chimes?v=2:
      post:
        operationId: setChimes
        parameters:
          - {name: firmware, in: query, schema: {type: string, enum: [1.10, 007]}}
          - {name: volume, in: query, type: int, maximum: "9"}
          - {name: Host, in: header, required: true, schema: {type: string}}
        requestBody:
          content:
            application/json:
              schema:
                properties:
                  tune: {type: string, required: true, pattern: '^[\w-.]+$'}
calls:
  - tool: set_chimes
    arguments: {clock: hall, firmware: "1.10", volume: 9, tune: st-mary.2}
    expect_request: {method: POST, target: "/clocks/hall/chimes?v=2&firmware=1.10&volume=9", json: {tune: st-mary.2}}
    expect_result: {is_error: false}
  - tool: set_chimes
    arguments: {clock: hall, volume: 10, tune: "two words"}
    expect_request: null
    expect_result: {is_error: true, text_contains: [volume, tune]}
