id: order_report
name: Order report
description: Picks the open orders, writes a file for each, and searches those files.
inputs:
  orders:
    type: array
    default:
      - { id: A1, item: rope, total: 120, status: open }
      - { id: A2, item: helmet, total: 60, status: sent }
      - { id: A3, item: rope bag, total: 35, status: open }
steps:
  - id: pick
    type: transform
    input: input.orders
    expression: { select: { status: open } }
    output: open
    next: file

  - id: file
    type: loop
    over: $open
    as: order
    concurrency: 4
    do:
      - id: write
        type: mcp
        server: file_tools
        tool: write_file
        arguments: { path: "orders/$order.id/order.txt", content: "$order.item for $order.total" }
    next: summarise

  - id: summarise
    type: parallel
    branches:
      - { id: add_up, type: transform, input: open, expression: { sum: total }, output: total }
      - { id: find, type: file_search, query: rope, files: ["orders/**"], output: found }
    next: done

  - { id: done, type: end, result: { total: $total, mention_rope: $found.total } }
