workflow: ./refund.yaml
cases:
  - name: books the refund ten seconds later
    input: { order: A1 }
    mocks:
      book: { result: { success: true } }
      tell: { result: { written: A1 } }
    expect:
      output: { refunded: A1 }
      arguments:
        book: { path: refunds/A1, content: "Refunded at 2030-01-01T00:00:10.000Z" }
