workflow: ./refund.yaml
cases:
  - name: the customer hears what was paid
    input: { order: A1 }
    mocks:
      lookup: { result: { total: 40 } }
      pay: { result: { refunded: 40 } }
      tell: { result: { sent: true } }
    answers: { pay: { approved: true } }
    expect:
      calls: [lookup, pay, tell]
      arguments: { tell: { text: We have refunded 40 euros. } }
