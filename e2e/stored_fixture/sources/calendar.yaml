openapi: 3.1.0
info: { title: Calendar, version: "1" }
servers: [{ url: "http://calendar.test" }]
paths:
  /events:
    get:
      operationId: listEvents
      summary: List events
      security: [{ account: ["events:read"] }]
components:
  securitySchemes:
    account:
      type: oauth2
      flows:
        authorizationCode:
          authorizationUrl: /authorize
          tokenUrl: /token
          scopes: { "events:read": Read events }
