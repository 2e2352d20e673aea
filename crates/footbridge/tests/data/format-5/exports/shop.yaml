# A Footbridge app. footbridge apply reads it into a draft.
footbridge: 1
app: shop
name: The corner shop
description: Stock and prices.
notes: Prices are in euros.
base_url: http://shop.test/v1
hosts:
  - https://pictures.shop.test
auth: auto
policy:
  write: ask
  confirm: block
  delete: ask
timeout_seconds: 20
tools: list
credentials: shared
examples:
  - What does the kettle cost?
hidden:
  - cost
tests:
  - request: Show product 7
    action: get_product
    inputs:
      id: 7
  - request: Find teapots
    action: find_products
    inputs:
      words: "*"
  - request: Water the plants
    action: null
  - request: Book a flight
    action: null
    model_written: true
source:
  format: openapi-3.1
  name: Corner Shop
  description: Products and their reviews.
  base_url: http://shop.test/v1
schemes:
  - name: key
    kind: bearer
actions:
  - name: find_products
    "on": true
    description: Finds products by name.
    level: read
    inputs:
      query.aisle:
        description: Where it stands.
        dormant: true
      query.q:
        name: words
      query.store:
        pinned: north
    unhidden:
      - cost
    paging:
      kind: cursor
      input: query.after
      size: query.batch
      items: products
      next: onward
    order:
      query.sort: price
    operation:
      id: listProducts
      method: GET
      path: /products
      summary: List products
      parameters:
        - name: store
          place: query
          required: true
          schema:
            type: string
        - name: q
          place: query
          schema:
            type: string
        - name: sort
          place: query
          schema:
            enum:
              - name
              - price
        - name: after
          place: query
          schema:
            type: string
        - name: batch
          place: query
          schema:
            type: integer
            maximum: 50
      response:
        media_types:
          - application/json
        schema:
          type: object
          properties:
            products:
              type: array
              items:
                $ref: "#/schemas/Product"
            onward:
              type: string
      security:
        - - scheme: key
  - name: add_product
    "on": true
    description: Add a product
    level: write
    operation:
      id: createProduct
      method: POST
      path: /products
      summary: Add a product
      body:
        media_type: application/json
        kind: json
        required: true
        schema:
          $ref: "#/schemas/shared"
      security:
        - - scheme: key
  - name: get_product
    "on": true
    description: Get a product
    level: read
    hidden:
      - id
      - maker.email
    shown:
      - shelf_token
    untrusted:
      - blurb
    operation:
      id: getProduct
      method: GET
      path: /products/{id}
      summary: Get a product
      parameters:
        - name: id
          place: path
          required: true
          schema:
            $ref: "#/schemas/shared-2"
          style:
            joined: ","
      response:
        media_types:
          - application/json
        schema:
          $ref: "#/schemas/Product-2"
      security:
        - - scheme: key
  - name: update_product
    "on": true
    description: Change a product
    level: write
    preview:
      endpoint: GET /products/{id}
      fields:
        - price
    operation:
      id: updateProduct
      method: PATCH
      path: /products/{id}
      summary: Change a product
      parameters:
        - name: id
          place: path
          required: true
          schema:
            $ref: "#/schemas/shared-2"
          style:
            joined: ","
      body:
        media_type: application/json
        kind: json
        required: true
        schema:
          $ref: "#/schemas/shared"
      security:
        - - scheme: key
  - name: delete_product
    "on": true
    description: Delete a product
    level: delete
    operation:
      id: deleteProduct
      method: DELETE
      path: /products/{id}
      summary: Delete a product
      parameters:
        - name: id
          place: path
          required: true
          schema:
            $ref: "#/schemas/shared-2"
          style:
            joined: ","
      security:
        - - scheme: key
  - name: restock_product
    "on": true
    description: Ask the supplier for more
    level: confirm
    operation:
      id: restockProduct
      method: POST
      path: /products/{id}/restock
      summary: Ask the supplier for more
      parameters:
        - name: id
          place: path
          required: true
          schema:
            type: integer
          style:
            joined: ","
      security:
        - - scheme: key
  - name: read_leaflet
    "on": true
    description: Read a leaflet
    level: read
    inputs:
      path.name:
        spans: true
    operation:
      id: getLeaflet
      method: GET
      path: /leaflets/{name}
      summary: Read a leaflet
      parameters:
        - name: name
          place: path
          required: true
          schema:
            type: string
          style:
            joined: ","
      security:
        - - scheme: key
  - name: list_suppliers
    "on": false
    description: List suppliers
    level: read
    left_out:
      reason: not_picked
      detail: The owner switched it off.
    operation:
      id: listSuppliers
      method: GET
      path: /suppliers
      summary: List suppliers
      security:
        - - scheme: key
schemas:
  Product:
    type: object
    properties:
      id:
        type: integer
      name:
        type: string
      price:
        type: number
      cost:
        type: number
      email:
        type: string
      shelf_token:
        type: string
      blurb:
        type: string
      maker:
        type: object
        properties:
          id:
            type: integer
          name:
            type: string
          email:
            type: string
  Product-2:
    type: object
    properties:
      id:
        type: integer
      name:
        type: string
      price:
        type: number
      cost:
        type: number
      email:
        type: string
      shelf_token:
        type: string
      blurb:
        type: string
      maker:
        type: object
        properties:
          id:
            type: integer
          name:
            type: string
          email:
            type: string
  shared:
    type: object
    properties:
      name:
        type: string
      price:
        type: number
      colour:
        enum:
          - red
          - blue
  shared-2:
    type: integer
