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
# Amounts are in cents. These rules hold for every workflow that calls the shop.
policies:
  - name: large-refunds
    tools: [Shop.create_refund]
    when: args.amount > 50000
    approval: { approvers: [finance], count: 2, exclude_requester: true, remind: 1 day, timeout: 3 days }
  - name: refund-limit
    tools: [Shop.create_refund]
    when: args.amount > 500000
    deny: The desk refunds at most 5,000 euros.
people:
  finance-lead: { email: lead@example.com, roles: [finance] }
  finance-controller: { email: controller@example.com, roles: [finance] }
  finance-clerk: { email: clerk@example.com, roles: [finance] }
notices:
  mail:
    type: email
    smtp: smtp://127.0.0.1:${MAIL_PORT:-7351}
    from: Refund desk <refunds@example.com>
    to: [finance-lead]
