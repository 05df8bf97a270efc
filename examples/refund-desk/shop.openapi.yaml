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
  /refunds:
    post:
      operationId: create_refund
      summary: Refund an order, once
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
      responses:
        "200":
          description: The refund
          content:
            application/json:
              schema:
                type: object
                required: [id, order, amount]
                properties:
                  id: { type: string }
                  order: { type: string }
                  amount: { type: integer }
