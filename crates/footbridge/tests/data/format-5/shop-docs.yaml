openapi: 3.1.0
info: { title: Corner Shop, version: "1", description: Products and their reviews. }
servers: [{ url: "http://shop.test/v1" }]
security: [{ key: [] }]
paths:
  /products:
    get:
      operationId: listProducts
      summary: List products
      parameters:
        - { name: store, in: query, required: true, schema: { type: string } }
        - { name: q, in: query, schema: { type: string } }
        - { name: sort, in: query, schema: { enum: [name, price] } }
        - { name: after, in: query, schema: { type: string } }
        - { name: batch, in: query, schema: { type: integer, maximum: 50 } }
      responses:
        "200":
          description: Some of the products.
          content:
            application/json:
              schema:
                type: object
                properties:
                  products: { type: array, items: { $ref: "#/components/schemas/Product" } }
                  onward: { type: string }
    post:
      operationId: createProduct
      summary: Add a product
      requestBody: { $ref: "#/components/requestBodies/Product" }
  /products/{id}:
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    get:
      operationId: getProduct
      summary: Get a product
      responses:
        "200":
          description: The product.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Product" }
    patch:
      operationId: updateProduct
      summary: Change a product
      requestBody: { $ref: "#/components/requestBodies/Product" }
    delete:
      operationId: deleteProduct
      summary: Delete a product
  /products/{id}/restock:
    post:
      operationId: restockProduct
      summary: Ask the supplier for more
      parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
  /leaflets/{name}:
    get:
      operationId: getLeaflet
      summary: Read a leaflet
      parameters: [{ name: name, in: path, required: true, schema: { type: string } }]
  /suppliers:
    get:
      operationId: listSuppliers
      summary: List suppliers
components:
  securitySchemes:
    key: { type: http, scheme: bearer }
  requestBodies:
    Product:
      required: true
      content:
        application/json:
          schema:
            type: object
            properties:
              name: { type: string }
              price: { type: number }
              colour: { enum: [red] }
  schemas:
    Product:
      type: object
      properties:
        id: { type: integer }
        name: { type: string }
        price: { type: number }
        cost: { type: number }
        email: { type: string }
        shelf_token: { type: string }
        blurb: { type: string }
        maker:
          type: object
          properties:
            id: { type: integer }
            name: { type: string }
            email: { type: string }
