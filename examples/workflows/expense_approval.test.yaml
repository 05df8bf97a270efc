workflow: ./expense_approval.yaml
cases:
  - name: a small expense is booked at once
    input: { amount: 40 }
    now: 2030-05-01T09:00:00Z
    mocks:
      book: { result: { success: true } }
    expect:
      output: { paid: true }
      arguments:
        book: { content: "2030-05-01T09:00:00.000Z: paid 40 to Ada" }

  - name: a large one is booked once it is approved
    mocks:
      book: { result: { success: true } }
    answers:
      review: { approved: true }
    expect: { output: { paid: true }, calls: [book] }

  - name: a refusal pays nothing
    answers:
      review: { approved: false }
    expect: { output: { paid: false }, calls: [] }

  - name: nor do three days of silence
    timeouts: [review]
    expect: { output: { paid: false }, calls: [] }
