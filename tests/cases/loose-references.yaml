kind: small-violations
why: A pasted schema refers to its own definitions, a bare name is a definition, and a required name may look like a number.
spec_text: |
  swagger: "2.0"
  info: {title: Seed bank, version: "1"}
  paths:
    /seeds/{shelf}:
      post:
        operationId: add_seed
        parameters:
          - name: seed
            in: body
            schema:
              $defs: {Weight: {type: integer}}
              required: [1.10]
              properties:
                1.10: {$ref: "#/$defs/Weight"}
                plant: {$ref: Plant}
        responses: {200: {description: ok}}
  definitions:
    Plant: {type: string, enum: [pea]}
calls:
  - tool: add_seed
    arguments: {shelf: a, "1.10": 3, plant: pea}
    expect_request: {method: POST, target: /seeds/a, json: {"1.10": 3, plant: pea}}
    expect_result: {is_error: false}
  - tool: add_seed
    arguments: {shelf: a, "1.10": heavy, plant: oak}
    expect_request: null
    expect_result: {is_error: true, text_contains: [integer, pea]}
