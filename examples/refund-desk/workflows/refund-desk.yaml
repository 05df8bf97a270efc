name: Refund desk
description: Refunds the unused part of a cancelled order's 30 days. All amounts are in cents.
inputs:
  order: { type: string }
  customer: { type: string }
idempotency_key: "${{ input.order }}"
concurrency: { key: "${{ input.customer }}", limit: 1 }
labels: { order: "${{ input.order }}", customer: "${{ input.customer }}" }
triggers:
  - webhook:
      secret: "${env:WEBHOOK_SECRET}"
      if: body.type == 'order.cancelled'
      input: { order: "${{ body.data.object.id }}", customer: "${{ body.data.object.customer }}" }
  - webhook:
      secret: "${env:WEBHOOK_SECRET}"
      if: body.type == 'refund.updated'
      event: { name: refund.updated, key: "${{ body.data.object.id }}" }
      input: { status: "${{ body.data.object.status }}" }
steps:
  - { id: order, type: call, service: Shop, method: get_order, input: { id: $input.order }, output: order, next: begin }
  - id: begin
    type: assign
    set:
      days: "${{ max(0, (now - timestamp(order.placed_at)).getDays()) }}"
      refundable: 0
      lines: 0
      cursor: null
      more: true
    next: age
  - id: age
    type: router
    routes: [{ when: days < 30, then: pages }]
    default: too_late
  - id: too_late
    type: fail
    code: too_late
    message: Order $order.id is $days days old, and refunds end after 30.

  - id: pages
    type: loop
    while: more
    do:
      - id: page
        type: call
        service: Shop
        method: list_lines
        input: { id: $order.id, starting_after: $cursor }
        output: page
      - id: add
        type: assign
        set:
          refundable: "${{ refundable + sum(page.data.filter(x, x.refundable).map(x, x.price * x.quantity)) }}"
          lines: "${{ lines + size(page.data) }}"
          more: $page.has_more
          cursor: "${{ more ? page.data.last().id : null }}"
    next: share

  # Round once, at the end. Rounding each line would add up the errors.
  - id: share
    type: assign
    set:
      amount: "${{ round(min(refundable, order.total) * (30 - days) / 30) }}"
    next: size
  - id: size
    type: router
    routes: [{ when: amount == 0, then: nothing }]
    default: close
  - { id: nothing, type: fail, code: nothing_to_refund, message: Order $order.id has nothing to refund. }

  # belay.yaml says how each of these calls is settled after a crash, and which refunds are held or denied.
  - id: close
    type: call
    service: Shop
    method: set_status
    input: { id: $order.id, status: closed }
    compensate: { method: set_status, input: { id: $order.id, status: open } }
    next: pay
  - id: pay
    type: call
    service: Shop
    method: create_refund
    input: { order: $order.id, amount: $amount }
    compensate: { method: reverse_refund, input: { id: "${{ result.id }}" } }
    output: refund
    next: news
  - { id: news, type: event, name: refund.updated, key: $refund.id, timeout: 3 days, output: news, next: outcome }
  - id: outcome
    type: router
    routes: [{ when: news.status == 'succeeded', then: book }]
    default: not_paid
  - { id: not_paid, type: fail, code: not_paid, message: Refund $refund.id has the status $news.status. }
  - { id: book, type: call, service: Shop, method: book_refund, input: { id: $refund.id }, next: done }
  - { id: done, type: end, result: { refund: $refund.id, amount: $refund.amount, lines: $lines } }
