workflow: ./refund-desk.yaml
# The clock stands at 2030-01-01T00:00:00Z, unless a case sets `now`.
cases:
  - name: a small refund adds up the pages, leaves out a gift card, and rounds half a cent up
    input: { order: A1 }
    mocks:
      order: &recent { result: { id: A1, placed_at: "2029-12-17T00:00:00Z", total: 200000, currency: eur } }
      page:
        - result: { data: [{ id: a, price: 333, quantity: 3, refundable: true }], has_more: true }
        - result:
            data:
              - { id: b, price: 2, quantity: 1, refundable: true }
              - &card { id: c, price: 5000, quantity: 1, refundable: false }
            has_more: false
      pay: { result: { id: re_1, order: A1, amount: 501 } }
    expect:
      calls: [order, page, page, pay]
      arguments:
        page: [{ starting_after: null }, { starting_after: a }]
        pay: { order: A1, amount: 501 }
      output: { refund: re_1, amount: 501, lines: 3 }

  - name: a large refund is paid once it is approved
    input: { order: A1 }
    mocks:
      order: *recent
      page: &large { result: { data: [{ id: a, price: 100002, quantity: 1, refundable: true }], has_more: false } }
      pay: &paid { result: { id: re_1, order: A1, amount: 50001 } }
    answers: { review: { approved: true } }
    expect: { calls: [order, page, pay], arguments: { pay: { amount: 50001 } } }

  - name: a refund that is rejected is not paid
    input: { order: A1 }
    mocks: { order: *recent, page: *large }
    answers: { review: { approved: false } }
    expect: { error: { code: rejected }, calls: [order, page] }

  - name: a refund whose reply is lost is sent again, with no question
    input: { order: A1 }
    mocks: { order: *recent, page: *large, pay: [{ unknown: true }, *paid] }
    answers: { review: { approved: true } }
    expect: { calls: [order, page, pay, pay] }

  - name: the last second of the 30 days, in the order's own zone, gets one day's share
    input: { order: A1 }
    now: "2030-01-01T04:59:59Z"
    mocks:
      order: &zoned { result: { id: A1, placed_at: "2029-12-02T00:00:00-05:00", total: 200000, currency: eur } }
      page: *large
      pay: { result: { id: re_1, order: A1, amount: 3333 } }
    expect: { arguments: { pay: { amount: 3333 } } }

  - name: one second later is too late
    input: { order: A1 }
    now: "2030-01-01T05:00:00Z"
    mocks: { order: *zoned }
    expect: { error: { code: too_late }, calls: [order] }

  - name: an order of gift cards has nothing to refund
    input: { order: A1 }
    mocks: { order: *recent, page: { result: { data: [*card], has_more: false } } }
    expect: { error: { code: nothing_to_refund }, calls: [order, page] }
