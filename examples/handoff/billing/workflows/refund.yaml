id: refund
name: Refund an order
description: Takes its time, and then books the refund in a file.
inputs:
  order: { type: string }
steps:
  - { id: check, type: sleep, duration: 10 seconds, next: book }
  - id: book
    type: mcp
    server: file_tools
    tool: write_file
    arguments: { path: refunds/$input.order, content: Refunded at $now }
    next: done
  - { id: done, type: end, result: { refunded: $input.order } }
