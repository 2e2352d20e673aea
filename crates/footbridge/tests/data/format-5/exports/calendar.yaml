# A Footbridge app. footbridge apply reads it into a draft.
footbridge: 1
app: calendar
name: Calendar
description: ""
notes: ""
base_url: http://calendar.test
hosts: []
auth: bearer
policy:
  write: ask
  confirm: ask
  delete: block
timeout_seconds: 15
tools: auto
credentials: personal
oauth:
  client_id: calendar-client
  authorization_url: http://calendar.test/authorize
  token_url: http://calendar.test/token
  scopes:
    - offline
source:
  format: openapi-3.1
  name: Calendar
  base_url: http://calendar.test
schemes:
  - name: account
    kind: bearer
    authorization_url: /authorize
    token_url: /token
actions:
  - name: list_events
    "on": true
    description: List events
    level: read
    operation:
      id: listEvents
      method: GET
      path: /events
      summary: List events
      security:
        - - scheme: account
            scopes:
              - events:read
schemas: {}
