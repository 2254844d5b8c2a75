openapi: 3.1.0
info: {title: Ledger, version: "2"}
paths:
  /wallets:
    get:
      operationId: listWallets
      summary: List wallets
      parameters:
        - {name: cursor, in: query, schema: {type: string}}
        - {name: since, in: query, schema: {type: string}}
        - {name: above, in: query, schema: {type: integer}}
        - {name: closed, in: query, schema: {type: boolean}}
      responses:
        "200":
          description: ok
          content:
            application/json:
              schema:
                type: object
                properties:
                  data: {type: array, default: [], items: {$ref: "#/components/schemas/Wallet"}}
    post:
      operationId: createWallet
      summary: Open a wallet
      requestBody: {$ref: "#/components/requestBodies/Wallet"}
      responses: {"200": {$ref: "#/components/responses/Wallet"}}
  /wallets/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      operationId: getWallet
      summary: Get a wallet
      responses: {"200": {$ref: "#/components/responses/Wallet"}}
    put:
      operationId: updateWallet
      summary: Replace a wallet
      requestBody: {$ref: "#/components/requestBodies/Wallet"}
      responses: {"200": {$ref: "#/components/responses/Wallet"}}
    delete:
      operationId: deleteWallet
      summary: Close a wallet
      responses: {"204": {description: closed}}
components:
  requestBodies:
    Wallet:
      required: true
      content: {application/json: {schema: {$ref: "#/components/schemas/Wallet"}}}
  responses:
    Wallet:
      description: ok
      content:
        application/json:
          schema: {type: object, properties: {data: {$ref: "#/components/schemas/Wallet"}}}
  schemas:
    Wallet:
      type: object
      required: [id, name, currency]
      properties:
        id: {type: string, readOnly: true}
        name: {type: string}
        currency: {type: string, enum: [EUR, NOK]}
        balance: {type: number, default: 0}
        source: {type: string, writeOnly: true}
