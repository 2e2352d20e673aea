# A Footbridge app. footbridge apply reads it into a draft.
footbridge: 1
app: fax
name: fax
description: ""
notes: ""
base_url: http://fax.test
hosts: []
auth: auto
policy:
  write: ask
  confirm: ask
  delete: block
timeout_seconds: 15
tools: auto
credentials: shared
source:
  format: by-hand
  name: fax
schemes: []
actions:
  - name: list_faxes
    "on": true
    description: List faxes (GET /faxes).
    level: read
    operation:
      method: GET
      path: /faxes
      by_hand: true
schemas: {}
