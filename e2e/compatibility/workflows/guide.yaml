name: guide
inputs: { run: { type: string }, padding: { type: integer } }
jobs:
  prepare:
    steps:
      - { name: pad, tool: ledger-large, with: { label: "${input.run} pad", value: "${input.padding}" } }
      - { name: first, tool: ledger-effect, with: { label: "${input.run} first", value: "${input.run}" } }
  finish:
    needs: [prepare]
    steps:
      - name: look
        tool: ledger-read
        with: { label: "${input.run} look", hold: "${input.run} look" }
        loop: { until: "count > 0" }
      - {
          name: pay,
          tool: ledger-effect,
          with: { label: "${input.run} pay", hold: "${input.run} pay" },
          requires_approval: true,
        }
      - { name: last, tool: ledger-effect, with: { label: "${input.run} last", value: "${steps.first.value}" } }
