openapi: 3.1.0
info: {title: Sample bank, version: "1"}
paths:
  /accounts:
    get:
      operationId: listAccounts
      parameters:
        - {name: since, in: query, schema: {type: string, pattern: "^\\d{4}-\\d{2}-\\d{2}$", examples: ["2026-03-05"]}}
        - {name: kind, in: query, schema: {type: string, enum: [cash, card, loan, fund, gold]}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1}}
      responses:
        "200":
          description: ok
          content:
            application/json:
              schema:
                type: object
                properties:
                  data: {type: [array, "null"], default: [], items: {$ref: "#/components/schemas/Account"}}
  /accounts/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getAccount
      responses:
        "200":
          description: ok
          content:
            application/json:
              schema: {type: object, properties: {data: {$ref: "#/components/schemas/Account"}}}
    delete:
      operationId: closeAccount
      responses: {"200": {description: ok}}
  /payments:
    post:
      operationId: pay
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [amount]
              additionalProperties: true
              properties:
                amount: {type: number, exclusiveMinimum: 0}
                channel: {type: string}
                memo: {type: string}
                reference: {type: string}
                count: {type: integer}
                urgent: {type: boolean}
                due: {type: [integer, "null"]}
                either: {anyOf: [{type: integer}, {type: string}]}
                splits:
                  type: array
                  items:
                    type: object
                    additionalProperties: false
                    properties: {share: {type: integer}, label: {type: string}}
                payee:
                  oneOf:
                    - {type: object, required: [a], properties: {a: {type: integer}, b: {type: integer}}}
                    - {type: object, required: [a], properties: {a: {type: string}, b: {type: integer}}}
      responses: {"201": {description: ok}}
  /payments/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getPayment
      responses:
        "200":
          description: ok
          content:
            application/json:
              schema: {type: object, properties: {data: {$ref: "#/components/schemas/Payment"}}}
    put:
      operationId: updatePayment
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Payment"}}}
      responses: {"200": {description: ok}}
  /statement:
    get:
      operationId: getStatement
      parameters: [{name: X-Request-ID, in: header, schema: {type: string}}]
      responses: {"200": {description: ok}}
components:
  schemas:
    Account:
      type: object
      properties:
        id: {type: string}
        balance: {type: number, default: 0}
        rate: {type: number}
        pockets: {type: array, default: [], items: {$ref: "#/components/schemas/Account"}}
    Payment:
      type: object
      required: [account, amount]
      properties: {account: {type: string}, amount: {type: number}, memo: {type: string}}
