kind: schema-composition
why: A subtype is accepted whether its parent lists it in a oneOf or only has a discriminator, and the discriminator picks the rules.
spec:
  openapi: 3.0.3
  info: {title: Boat yard, version: "1"}
  paths:
    /berths:
      post:
        operationId: add_berth
        requestBody:
          required: true
          content:
            application/json:
              schema: {type: object, properties: {boat: {$ref: "#/components/schemas/Boat"}}}
        responses: {"200": {description: ok}}
    /jobs:
      post:
        operationId: add_job
        requestBody:
          required: true
          content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
        responses: {"200": {description: ok}}
  components:
    schemas:
      Boat:
        type: object
        required: [drive]
        properties: {drive: {type: string}}
        oneOf: [{$ref: "#/components/schemas/Sloop"}, {$ref: "#/components/schemas/Launch"}]
        discriminator: {propertyName: drive, mapping: {sail: "#/components/schemas/Sloop", motor: Launch}}
      Sloop:
        allOf: [{$ref: "#/components/schemas/Boat"}, {type: object, properties: {mast: {type: integer}}}]
      Launch:
        allOf: [{$ref: "#/components/schemas/Boat"}, {type: object, required: [kw], properties: {kw: {type: integer}}}]
      Job:
        type: object
        required: [work]
        properties: {work: {type: string}}
        discriminator: {propertyName: work}
      Paint:
        allOf: [{$ref: "#/components/schemas/Job"}, {type: object, properties: {coats: {type: integer}}}]
calls:
  - tool: add_berth
    arguments: {boat: {drive: motor, kw: 30}}
    expect_request: {method: POST, target: "/berths", json: {boat: {drive: motor, kw: 30}}}
    expect_result: {is_error: false}
  - tool: add_berth
    arguments: {boat: {drive: motor, mast: 9}}
    expect_request: null
    expect_result: {is_error: true}
  - tool: add_job
    arguments: {work: Paint, coats: 2}
    expect_request: {method: POST, target: "/jobs", json: {work: Paint, coats: 2}}
    expect_result: {is_error: false}
