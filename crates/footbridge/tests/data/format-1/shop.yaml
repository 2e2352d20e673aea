# A Footbridge app. footbridge apply reads it into a draft.
footbridge: 1
app: shop
name: Sample Shop
description: A small shop that sells tea things.
notes: |-
  Prices are in euros.
  Ask before a refund.
base_url: http://127.0.0.1:9/v1
hosts:
  - https://files.example.com
auth: header:X-Api-Key
policy:
  write: allow
  confirm: ask
  delete: block
timeout_seconds: 30
tools: auto
credentials: shared
source:
  format: openapi-3.1
  name: Sample Shop
  description: A small shop that sells tea things.
schemes:
  - name: key
    kind:
      key:
        place: header
        name: X-Api-Key
actions:
  - name: get_shop
    "on": true
    description: Get the shop's name and currency
    level: read
    operation:
      id: getShop
      method: GET
      path: /shop
      summary: Get the shop's name and currency
      response:
        media_types:
          - application/json
        schema:
          type: object
          properties:
            name:
              type: string
            currency:
              type: string
            payment_secret:
              type: string
      security:
        - - scheme: key
  - name: find_products
    "on": true
    description: List the products, with their prices and stock
    level: read
    inputs:
      query.max_stock:
        name: at_most
        description: The most in stock
    hidden:
      - supplier.email
    shown:
      - api_key
    untrusted:
      - name
    operation:
      id: listProducts
      method: GET
      path: /products
      summary: List the products, with their prices and stock
      parameters:
        - name: max_stock
          place: query
          description: Only products with this many or fewer in stock
          schema:
            type: integer
            minimum: 0
            maximum: 100000
      response:
        media_types:
          - application/json
        schema:
          type: array
          items:
            $ref: "#/schemas/Product"
      security:
        - - scheme: key
  - name: create_product
    "on": true
    description: Add a product to the shop
    level: write
    inputs:
      body.price:
        pinned: 19.90
    operation:
      id: createProduct
      method: POST
      path: /products
      summary: Add a product to the shop
      body:
        media_type: application/json
        kind: json
        required: true
        schema:
          required:
            - name
            - price
          allOf:
            - $ref: "#/schemas/Product"
      response:
        creates: true
        media_types:
          - application/json
        schema:
          $ref: "#/schemas/Product"
      security:
        - - scheme: key
  - name: get_product
    "on": true
    description: Get one product
    level: read
    operation:
      id: getProduct
      method: GET
      path: /products/{product_id}
      summary: Get one product
      parameters:
        - name: product_id
          place: path
          description: The product's id
          required: true
          schema:
            $ref: "#/schemas/shared"
          style:
            joined: ","
      response:
        media_types:
          - application/json
        schema:
          $ref: "#/schemas/Product"
      security:
        - - scheme: key
  - name: update_product
    "on": true
    description: Change a product's name, price or stock
    level: write
    operation:
      id: updateProduct
      method: PATCH
      path: /products/{product_id}
      summary: Change a product's name, price or stock
      parameters:
        - name: product_id
          place: path
          description: The product's id
          required: true
          schema:
            $ref: "#/schemas/shared"
          style:
            joined: ","
      body:
        media_type: application/json
        kind: json
        required: true
        schema:
          $ref: "#/schemas/Product"
      response:
        media_types:
          - application/json
        schema:
          $ref: "#/schemas/Product"
      security:
        - - scheme: key
  - name: delete_product
    "on": true
    description: Remove a product from the shop
    level: delete
    operation:
      id: deleteProduct
      method: DELETE
      path: /products/{product_id}
      summary: Remove a product from the shop
      parameters:
        - name: product_id
          place: path
          description: The product's id
          required: true
          schema:
            $ref: "#/schemas/shared"
          style:
            joined: ","
      response:
        media_types:
          - application/json
        schema:
          $ref: "#/schemas/Product"
      security:
        - - scheme: key
  - name: list_reviews
    "on": true
    description: List what customers wrote about a product
    level: read
    untrusted:
      - text
    operation:
      id: listReviews
      method: GET
      path: /products/{product_id}/reviews
      summary: List what customers wrote about a product
      parameters:
        - name: product_id
          place: path
          description: The product's id
          required: true
          schema:
            $ref: "#/schemas/shared"
          style:
            joined: ","
      response:
        media_types:
          - application/json
        schema:
          type: array
          items:
            type: object
            properties:
              id:
                type: integer
              stars:
                type: integer
              text:
                type: string
      security:
        - - scheme: key
  - name: list_orders
    "on": true
    description: List the orders
    level: read
    paging:
      kind: offset
      input: query.offset
      size: query.limit
      items: orders
    order:
      query.sort: newest
    operation:
      id: listOrders
      method: GET
      path: /orders
      summary: List the orders
      parameters:
        - name: sort
          place: query
          description: The order of the list
          schema:
            type: string
            enum:
              - oldest
              - newest
        - name: offset
          place: query
          description: How many orders to skip
          schema:
            type: integer
            minimum: 0
        - name: limit
          place: query
          description: How many orders to give
          schema:
            type: integer
            default: 20
            minimum: 1
            maximum: 50
      response:
        media_types:
          - application/json
        schema:
          type: object
          properties:
            orders:
              type: array
              items:
                $ref: "#/schemas/Order"
            total:
              type: integer
      security:
        - - scheme: key
  - name: create_order
    "on": true
    description: Order a product, and charge for it
    level: confirm
    operation:
      id: createOrder
      method: POST
      path: /orders
      summary: Order a product, and charge for it
      body:
        media_type: application/json
        kind: json
        required: true
        schema:
          $ref: "#/schemas/Order"
      response:
        media_types:
          - application/json
        schema:
          $ref: "#/schemas/Order"
      security:
        - - scheme: key
  - name: refund_order
    "on": true
    description: Pay an order back in full
    level: confirm
    operation:
      id: refundOrder
      method: POST
      path: /orders/{order_id}/refund
      summary: Pay an order back in full
      parameters:
        - name: order_id
          place: path
          description: The order's id
          required: true
          schema:
            type: integer
            minimum: 1
          style:
            joined: ","
      response:
        media_types:
          - application/json
        schema:
          $ref: "#/schemas/Order"
      security:
        - - scheme: key
  - name: read_file
    "on": true
    description: Get file (GET /files/{path}).
    level: read
    inputs:
      path.path:
        spans: true
    operation:
      method: GET
      path: /files/{path}
      parameters:
        - name: X-Trace
          place: header
          schema:
            type: string
            description: For support
        - name: path
          place: path
          required: true
          schema:
            type:
              - string
              - integer
      by_hand: true
schemas:
  Order:
    type: object
    required:
      - product_id
      - quantity
    properties:
      id:
        type: integer
        readOnly: true
      product_id:
        type: integer
        description: The product's id
        minimum: 1
      quantity:
        type: integer
        description: How many to order
        minimum: 1
        maximum: 100
      total:
        type: number
        readOnly: true
      status:
        type: string
        readOnly: true
        enum:
          - paid
          - refunded
  Product:
    type: object
    properties:
      id:
        type: integer
        readOnly: true
      name:
        type: string
        description: What the product is called
        minLength: 1
        maxLength: 80
      price:
        type: number
        description: In euros
        exclusiveMinimum: 0
      stock:
        type: integer
        description: How many are in stock
        minimum: 0
        maximum: 100000
  shared:
    type: integer
    minimum: 1
