id: expense_approval
name: Expense approval
description: Books a small expense at once, and a large one only after a person has approved it.
inputs:
  who: { type: string, default: Ada }
  amount: { type: number, default: 240 }
steps:
  - id: size
    type: router
    routes:
      - { when: { field: input.amount, op: gt, value: 100 }, then: review }
    default: book

  - id: review
    type: approval
    prompt: "Pay $input.amount to $input.who?"
    timeout: 3 days
    on_reject: declined
    on_timeout: declined
    next: book

  - id: book
    type: mcp
    server: file_tools
    tool: write_file
    arguments: { path: expenses/latest.txt, content: "$now: paid $input.amount to $input.who" }
    next: paid

  - { id: paid, type: end, result: { paid: true } }
  - { id: declined, type: end, result: { paid: false } }
