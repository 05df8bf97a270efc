id: refund
name: Refund an order
description: Takes its time, books the refund in a file, and has the front desk tell the customer.
inputs:
  order: { type: string }
steps:
  - { id: check, type: sleep, duration: 10 seconds, next: book }
  - id: book
    type: mcp
    server: file_tools
    tool: write_file
    arguments: { path: refunds/$input.order, content: Refunded at $now }
    next: tell
  - { id: tell, type: handoff, to: desk, skill: run_letter, context: { order: $input.order }, next: done }
  - { id: done, type: end, result: { refunded: $input.order } }
