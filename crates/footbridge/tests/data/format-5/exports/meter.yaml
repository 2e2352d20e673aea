# A Footbridge app. footbridge apply reads it into a draft.
footbridge: 1
app: meter
name: meter
description: ""
notes: ""
base_url: http://meter.test
hosts: []
auth: bearer
policy:
  write: allow
  confirm: ask
  delete: block
timeout_seconds: 15
tools: search
credentials: shared
oauth:
  client_id: meter-client
  token_url: http://meter.test/token
source:
  format: by-hand
  name: meter
schemes: []
actions:
  - name: list_readings
    "on": true
    description: List readings (GET /readings).
    level: read
    operation:
      method: GET
      path: /readings
      by_hand: true
schemas: {}
