# A Footbridge app. footbridge apply reads it into a draft.
footbridge: 1
app: tracker
name: Tracker
description: ""
notes: ""
base_url: http://tracker.test
hosts: []
auth: auto
policy:
  write: ask
  confirm: ask
  delete: block
timeout_seconds: 15
tools: auto
credentials: shared
tests:
  - request: What is open?
    action: list_tickets
source:
  format: postman-2.1
  name: Tracker
  base_url: http://tracker.test
schemes: []
actions:
  - name: projects
    "on": true
    description: List projects
    level: read
    operation:
      id: projects
      method: POST
      path: /graphql
      summary: List projects
      body:
        media_type: application/json
        kind: json
        required: true
        schema:
          type: object
          properties:
            query:
              type: string
              x-footbridge-fixed: true
              enum:
                - query { projects { name } }
  - name: list_tickets
    "on": true
    description: List tickets
    level: read
    operation:
      id: tickets
      method: POST
      path: /graphql
      summary: List tickets
      body:
        media_type: application/json
        kind: json
        required: true
        schema:
          type: object
          properties:
            query:
              type: string
              x-footbridge-fixed: true
              enum:
                - query { tickets { title } }
schemas: {}
