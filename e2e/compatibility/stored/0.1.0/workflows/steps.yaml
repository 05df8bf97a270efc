name: steps
inputs: { run: { type: string }, padding: { type: integer } }
steps:
  - {
      id: pad,
      type: mcp,
      server: ledger,
      tool: large,
      arguments: { label: $input.run pad, value: $input.padding },
      next: first,
    }
  - id: first
    type: mcp
    server: ledger
    tool: effect
    arguments: { label: $input.run first, value: $input.run }
    output: first
    next: list
  - { id: list, type: assign, set: { runs: [$input.run] }, next: each }
  - id: each
    type: loop
    over: $runs
    do:
      - { id: look, type: mcp, server: ledger, tool: read, arguments: { label: $item look, hold: $item look } }
    next: both
  - id: both
    type: parallel
    branches:
      - { id: note, type: assign, set: { noted: $first.value } }
      - id: pay
        type: mcp
        server: ledger
        tool: effect
        arguments: { label: $input.run pay, hold: $input.run pay }
        requires_approval: true
    next: last
  - {
      id: last,
      type: mcp,
      server: ledger,
      tool: effect,
      arguments: { label: $input.run last, value: $noted },
      output: last,
      next: done,
    }
  - { id: done, type: end, result: { last: $last } }
