openapi: 3.1.0
info: { title: Shop, version: "1", description: All amounts are in cents. }
paths:
  /orders/{id}:
    get:
      operationId: get_order
      summary: Get an order, without its lines
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
      responses:
        "200":
          description: The order
          content:
            application/json:
              schema:
                type: object
                required: [id, placed_at, total, currency]
                properties:
                  id: { type: string }
                  placed_at: { type: string, format: date-time }
                  total: { type: integer }
                  currency: { type: string }
  /orders/{id}/lines:
    get:
      operationId: list_lines
      summary: Get up to 100 of an order's lines
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
        - { name: starting_after, in: query, schema: { type: string } }
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                type: object
                required: [data, has_more]
                properties:
                  has_more: { type: boolean }
                  data:
                    type: array
                    items:
                      type: object
                      required: [id, price, quantity, refundable]
                      properties:
                        id: { type: string }
                        price: { type: integer }
                        quantity: { type: integer }
                        refundable: { type: boolean }
  /orders/{id}/status:
    put:
      operationId: set_status
      summary: Close an order, or open it again
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema: { type: object, required: [status], properties: { status: { enum: [open, closed] } } }
      responses: { "200": { description: The order has that status } }
  /refunds:
    get:
      operationId: list_refunds
      summary: List an order's refunds
      parameters:
        - { name: order, in: query, required: true, schema: { type: string } }
      responses:
        "200":
          description: The refunds
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data: { type: array, items: { $ref: "#/components/schemas/Refund" } }
    post:
      operationId: create_refund
      summary: Refund an order. Every request pays, whatever its Idempotency-Key
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [order, amount]
              properties:
                order: { type: string }
                amount: { type: integer, minimum: 1 }
                reference: { type: string }
      responses:
        "200":
          description: The refund
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Refund" }
  /refunds/{id}/reverse:
    post:
      operationId: reverse_refund
      summary: Take a refund back, unless that has been done
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
      responses: { "200": { description: The refund is reversed } }
  /ledger/{id}:
    put:
      operationId: book_refund
      summary: Enter a refund in the ledger, unless it is there
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
      responses: { "200": { description: The refund is in the ledger } }
components:
  schemas:
    Refund:
      type: object
      required: [id, order, amount]
      properties:
        id: { type: string }
        order: { type: string }
        amount: { type: integer }
        reference: { type: string }
