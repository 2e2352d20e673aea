# A Footbridge app. footbridge apply reads it into a draft.
footbridge: 1
app: wiki
name: wiki
description: ""
notes: ""
base_url: http://wiki.test
hosts: []
auth: header:X-Wiki-Key
policy:
  write: ask
  confirm: ask
  delete: block
timeout_seconds: 15
tools: auto
credentials: personal
approve_on_page: true
source:
  format: by-hand
  name: wiki
schemes: []
actions:
  - name: get_page
    "on": true
    description: Get page (GET /pages/{title}).
    level: read
    operation:
      method: GET
      path: /pages/{title}
      parameters:
        - name: title
          place: path
          required: true
          schema:
            type:
              - string
              - integer
      by_hand: true
  - name: create_page
    "on": true
    description: Create page (POST /pages).
    level: write
    operation:
      method: POST
      path: /pages
      body:
        media_type: application/json
        kind: json
        required: true
        schema:
          type: object
          required:
            - title
          properties:
            title:
              type: string
              description: The heading
      by_hand: true
  - name: list_pages
    "on": true
    description: List pages (GET /pages).
    level: read
    operation:
      method: GET
      path: /pages
      parameters:
        - name: draft
          place: query
          schema:
            type: boolean
      by_hand: true
schemas: {}
