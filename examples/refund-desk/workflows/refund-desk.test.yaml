workflow: ./refund-desk.yaml
# The clock stands at 2030-01-01T00:00:00Z, unless a case sets `now`.
cases:
  - name: a small refund adds up the pages, leaves out a gift card, and rounds half a cent up
    input: &input { order: A1, customer: ada }
    mocks:
      order: &recent { result: { id: A1, placed_at: "2029-12-17T00:00:00Z", total: 200000, currency: eur } }
      page:
        - result: { data: [{ id: a, price: 333, quantity: 3, refundable: true }], has_more: true }
        - result:
            data:
              - { id: b, price: 2, quantity: 1, refundable: true }
              - &card { id: c, price: 5000, quantity: 1, refundable: false }
            has_more: false
      close: &ok { result: {} }
      pay: { result: { id: re_1, order: A1, amount: 501 } }
      book: *ok
    events: &succeeded [{ name: refund.updated, key: re_1, data: { status: succeeded }, after: 1 hour }]
    expect:
      calls: [order, page, page, close, pay, book]
      arguments:
        page: [{ starting_after: null }, { starting_after: a }]
        pay: { order: A1, amount: 501 }
      output: { refund: re_1, amount: 501, lines: 3 }

  - name: a refund over 500 euros is paid once two people from finance approve
    input: *input
    mocks:
      order: *recent
      page: &large { result: { data: [{ id: a, price: 100002, quantity: 1, refundable: true }], has_more: false } }
      close: *ok
      pay: &paid { result: { id: re_1, order: A1, amount: 50001 } }
      book: *ok
    answers: &approved
      pay:
        people:
          - &lead { by: finance-lead, roles: [finance], approved: true }
          - { by: finance-controller, roles: [finance], approved: true }
    events: *succeeded
    expect: { calls: [order, page, close, pay, book], arguments: { pay: { amount: 50001 } } }

  - name: exactly 500 euros needs nobody
    input: *input
    mocks:
      order: *recent
      page: { result: { data: [{ id: a, price: 100000, quantity: 1, refundable: true }], has_more: false } }
      close: *ok
      pay: { result: { id: re_1, order: A1, amount: 50000 } }
      book: *ok
    events: *succeeded
    expect: { arguments: { pay: { amount: 50000 } } }

  - name: one refusal outweighs an approval, and the order is opened again
    input: *input
    mocks: &unpaid { order: *recent, page: *large, close: *ok, "close:undo": *ok }
    answers: { pay: { people: [*lead, { by: finance-controller, roles: [finance], approved: false }] } }
    expect: { error: { code: rejected }, calls: [order, page, close, "close:undo"] }

  - name: one approval is not enough
    input: *input
    mocks: *unpaid
    answers: { pay: { people: [*lead] } }
    timeouts: [pay]
    expect: { error: { code: timed_out }, calls: [order, page, close, "close:undo"] }

  - name: a refund over 5,000 euros is denied, and nobody is asked
    input: *input
    mocks:
      order: { result: { id: A1, placed_at: "2029-12-17T00:00:00Z", total: 2000000, currency: eur } }
      page: { result: { data: [{ id: a, price: 1000002, quantity: 1, refundable: true }], has_more: false } }
      close: *ok
      "close:undo": *ok
    expect: { error: { code: denied, step: pay }, calls: [order, page, close, "close:undo"] }

  - name: a refund whose reply is lost is found at the shop, and not paid again
    input: *input
    mocks:
      order: *recent
      page: *large
      close: *ok
      pay: { unknown: true }
      "pay:probe": { result: { data: [{ id: re_1, order: A1, amount: 50001, reference: test-run/pay }] } }
      book: *ok
    answers: *approved
    events: *succeeded
    expect: { calls: [order, page, close, pay, "pay:probe", book] }

  - name: a refund that never reached the shop is sent again, with no question
    input: *input
    mocks:
      order: *recent
      page: *large
      close: *ok
      pay: [{ unknown: true }, *paid]
      "pay:probe": { result: { data: [] } }
      book: *ok
    answers: *approved
    events: *succeeded
    expect: { calls: [order, page, close, pay, "pay:probe", "pay:probe", pay, book] }

  - name: when the ledger fails, the refund is reversed and the order is opened again
    input: *input
    mocks:
      order: *recent
      page: *large
      close: *ok
      pay: *paid
      book: { error: The ledger is closed. }
      "pay:undo": *ok
      "close:undo": *ok
    answers: *approved
    events: *succeeded
    expect:
      error: { step: book }
      compensations: [pay, close]
      arguments: { "pay:undo": { id: re_1 }, "close:undo": { id: A1, status: open } }

  - name: a refund that fails at the provider is undone, and not booked
    input: *input
    mocks:
      order: *recent
      page: *large
      close: *ok
      pay: *paid
      "pay:undo": *ok
      "close:undo": *ok
    answers: *approved
    events: [{ name: refund.updated, key: re_1, data: { status: failed } }]
    expect: { error: { code: not_paid }, compensations: [pay, close] }

  - name: three days with no news undo the refund
    input: *input
    mocks:
      order: *recent
      page: *large
      close: *ok
      pay: *paid
      "pay:undo": *ok
      "close:undo": *ok
    answers: *approved
    timeouts: [news]
    expect: { error: { code: timed_out }, compensations: [pay, close] }

  - name: the last second of the 30 days, in the order's own zone, gets one day's share
    input: *input
    now: "2030-01-01T04:59:59Z"
    mocks:
      order: &zoned { result: { id: A1, placed_at: "2029-12-02T00:00:00-05:00", total: 200000, currency: eur } }
      page: *large
      close: *ok
      pay: { result: { id: re_1, order: A1, amount: 3333 } }
      book: *ok
    events: *succeeded
    expect: { arguments: { pay: { amount: 3333 } } }

  - name: one second later is too late
    input: *input
    now: "2030-01-01T05:00:00Z"
    mocks: { order: *zoned }
    expect: { error: { code: too_late }, calls: [order] }

  - name: an order of gift cards has nothing to refund
    input: *input
    mocks: { order: *recent, page: { result: { data: [*card], has_more: false } } }
    expect: { error: { code: nothing_to_refund }, calls: [order, page] }
