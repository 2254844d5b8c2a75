# Aurea publishes no REST contract: these routes are ours. Change them to match the service that you point at.
openapi: 3.1.0
info:
  title: Aurea
  version: 1.0.0
  description: Immigration and relocation cases.
servers:
  - url: http://127.0.0.1:3000
security:
  - {}
  - apiKey: []

paths:
  /cases:
    get:
      operationId: listCases
      summary: List the cases that are not yet approved or rejected
      responses:
        "200":
          description: The active cases
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Case"}}}}
  /cases/{caseId}:
    get:
      operationId: getCaseStatus
      summary: Get a case
      parameters:
        - $ref: "#/components/parameters/CaseId"
      responses:
        "200":
          description: The case
          content: {application/json: {schema: {$ref: "#/components/schemas/Case"}}}
        "404": {$ref: "#/components/responses/NotFound"}
  /cases/{caseId}/advance:
    post:
      operationId: advanceCaseStatus
      summary: Move a case to its next status; an approved or rejected case stays as it is
      parameters:
        - $ref: "#/components/parameters/CaseId"
      responses:
        "200":
          description: The case, with its new status
          content: {application/json: {schema: {$ref: "#/components/schemas/Case"}}}
        "404": {$ref: "#/components/responses/NotFound"}
  /services:
    get:
      operationId: listServices
      summary: List the services on offer
      responses:
        "200":
          description: The services
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Service"}}}}

components:
  securitySchemes:
    apiKey: {type: http, scheme: bearer}
  parameters:
    CaseId:
      name: caseId
      in: path
      required: true
      description: A case's id, from listCases.
      schema: {type: string, minLength: 1}
  responses:
    NotFound:
      description: No case has that id
      content: {application/json: {schema: {$ref: "#/components/schemas/Problem"}}}
  schemas:
    Case:
      type: object
      required: [id, clientName, service, status, country, createdAt]
      properties:
        id: {type: string}
        clientName: {type: string}
        service: {$ref: "#/components/schemas/ServiceId"}
        status: {$ref: "#/components/schemas/CaseStatus"}
        country: {type: string, pattern: "^[A-Z]{2}$"}
        createdAt: {type: string, format: date-time, examples: ["2025-01-15T10:00:00.000Z"]}
    CaseStatus:
      type: string
      enum: [INTAKE, DOCUMENTS_PENDING, SUBMITTED, IN_REVIEW, APPROVED, REJECTED]
    Service:
      type: object
      required: [id, label]
      properties:
        id: {$ref: "#/components/schemas/ServiceId"}
        label: {type: string}
    ServiceId:
      type: string
      enum: [US_VISA, DIGITAL_NOMAD_VISA, CITIZENSHIP_APPLICATION, SPANISH_DRIVERS_LICENSE]
    Problem:
      type: object
      required: [message]
      properties:
        message: {type: string}
