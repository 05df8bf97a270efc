id: letter
name: Tell a customer
description: Writes the letter that tells of a refund.
inputs:
  order: { type: string }
steps:
  - id: write
    type: mcp
    server: file_tools
    tool: write_file
    arguments: { path: letters/$input.order, content: We have refunded your order. }
    next: done
  - { id: done, type: end, result: { written: $input.order } }
