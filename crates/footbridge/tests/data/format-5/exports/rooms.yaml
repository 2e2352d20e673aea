# A Footbridge app. footbridge apply reads it into a draft.
footbridge: 1
app: rooms
name: Rooms API
description: ""
notes: ""
base_url: http://rooms.test
hosts: []
auth: auto
policy:
  write: ask
  confirm: ask
  delete: block
timeout_seconds: 15
tools: auto
credentials: shared
needs_review: true
source:
  format: docs-markdown
  name: Rooms API
  base_url: http://rooms.test
schemes: []
actions:
  - name: list_rooms
    "on": true
    description: List rooms. Gives the meeting rooms.
    level: read
    operation:
      method: GET
      path: /rooms
      summary: List rooms
      description: Gives the meeting rooms.
      line: 7
  - name: get_room
    "on": true
    description: Get a room. Gives one meeting room.
    level: read
    operation:
      method: GET
      path: /rooms/{id}
      summary: Get a room
      description: Gives one meeting room.
      parameters:
        - name: id
          place: path
          required: true
          schema:
            type:
              - string
              - integer
      line: 13
      input_lines:
        path.id: 13
schemas: {}
