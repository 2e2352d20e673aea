openapi: 3.1.0
info:
  title: Sample Shop
  version: "1"
  description: A small shop that sells tea things.
security:
  - key: []
paths:
  /shop:
    get:
      operationId: getShop
      summary: Get the shop's name and currency
      responses:
        "200":
          description: The shop
          content:
            application/json:
              schema:
                type: object
                properties:
                  name: {type: string}
                  currency: {type: string}
                  payment_secret: {type: string}
  /products:
    get:
      operationId: listProducts
      summary: List the products, with their prices and stock
      parameters:
        - name: max_stock
          in: query
          description: Only products with this many or fewer in stock
          schema: {type: integer, minimum: 0, maximum: 100000}
      responses:
        "200":
          description: The products
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Product"}}
    post:
      operationId: createProduct
      summary: Add a product to the shop
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Product", required: [name, price]}
      responses:
        "201": {$ref: "#/components/responses/Product"}
  /products/{product_id}:
    parameters:
      - $ref: "#/components/parameters/ProductId"
    get:
      operationId: getProduct
      summary: Get one product
      responses:
        "200": {$ref: "#/components/responses/Product"}
    patch:
      operationId: updateProduct
      summary: Change a product's name, price or stock
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Product"}
      responses:
        "200": {$ref: "#/components/responses/Product"}
    delete:
      operationId: deleteProduct
      summary: Remove a product from the shop
      responses:
        "200": {$ref: "#/components/responses/Product"}
  /products/{product_id}/reviews:
    get:
      operationId: listReviews
      summary: List what customers wrote about a product
      parameters:
        - $ref: "#/components/parameters/ProductId"
      responses:
        "200":
          description: The reviews
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  properties:
                    id: {type: integer}
                    stars: {type: integer}
                    text: {type: string}
  /orders:
    get:
      operationId: listOrders
      summary: List the orders
      parameters:
        - {name: sort, in: query, description: The order of the list, schema: {type: string, enum: [oldest, newest]}}
        - {name: offset, in: query, description: How many orders to skip, schema: {type: integer, minimum: 0}}
        - name: limit
          in: query
          description: How many orders to give
          schema: {type: integer, minimum: 1, maximum: 50, default: 20}
      responses:
        "200":
          description: A page of orders
          content:
            application/json:
              schema:
                type: object
                properties:
                  orders: {type: array, items: {$ref: "#/components/schemas/Order"}}
                  total: {type: integer}
    post:
      operationId: createOrder
      summary: Order a product, and charge for it
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Order"}
      responses:
        "200": {$ref: "#/components/responses/Order"}
  /orders/{order_id}/refund:
    post:
      operationId: refundOrder
      summary: Pay an order back in full
      parameters:
        - {name: order_id, in: path, required: true, description: The order's id, schema: {type: integer, minimum: 1}}
      responses:
        "200": {$ref: "#/components/responses/Order"}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Api-Key}
  parameters:
    ProductId:
      {name: product_id, in: path, required: true, description: The product's id, schema: {type: integer, minimum: 1}}
  responses:
    Product:
      description: The product
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Product"}
    Order:
      description: The order
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Order"}
  schemas:
    Product:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string, minLength: 1, maxLength: 80, description: What the product is called}
        price: {type: number, exclusiveMinimum: 0, description: In euros}
        stock: {type: integer, minimum: 0, maximum: 100000, description: How many are in stock}
    Order:
      type: object
      required: [product_id, quantity]
      properties:
        id: {type: integer, readOnly: true}
        product_id: {type: integer, minimum: 1, description: The product's id}
        quantity: {type: integer, minimum: 1, maximum: 100, description: How many to order}
        total: {type: number, readOnly: true}
        status: {type: string, enum: [paid, refunded], readOnly: true}
