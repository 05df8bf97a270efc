workflow: ./refund-all.yaml
cases:
  - name: refunds a small order with no approval
    input: { order: "7" }
    mocks:
      lookup: { result: { total: 900 } }
      pay: { result: { amount: 900 } }
    expect:
      output: { lookup: { total: 900 }, pay: { amount: 900 } }
