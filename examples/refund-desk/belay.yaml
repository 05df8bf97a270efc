workflows: [./workflows]
services:
  Shop:
    url: http://127.0.0.1:${SHOP_PORT:-7350}
    openapi: ./shop.openapi.yaml
    methods:
      # Doing any of these twice is the same as doing it once.
      set_status: { repeatable: true }
      reverse_refund: { repeatable: true }
      book_refund: { repeatable: true }
      # The shop pays for every request. It does store a reference, so Belay can look for its own.
      create_refund:
        idempotency_argument: reference
        reconcile:
          tool: list_refunds
          arguments: { order: "${{ args.order }}" }
          happened: result.data.exists(r, r.reference == key)
          result: "${{ result.data.filter(r, r.reference == key)[0] }}"
          retry_after: 30 seconds
