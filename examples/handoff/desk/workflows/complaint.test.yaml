workflow: ./complaint.yaml
cases:
  - name: gives the billing office's answer
    input: { order: A1 }
    mocks:
      refund: { result: { refunded: A1 } }
    expect: { output: { refunded: A1 }, calls: [refund] }
