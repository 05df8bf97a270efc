name: graph
inputs: { run: { type: string }, padding: { type: integer } }
nodes:
  - { id: pad, mcp_server: ledger, tool: large, params: { label: "${params.run} pad", value: "${params.padding}" } }
  - { id: first, mcp_server: ledger, tool: effect, params: { label: "${params.run} first", value: "${params.run}" } }
  - { id: look, mcp_server: ledger, tool: read, params: { label: "${params.run} look", hold: "${params.run} look" } }
  - id: pay
    mcp_server: ledger
    tool: effect
    params: { label: "${params.run} pay", hold: "${params.run} pay" }
    requires_approval: true
  - { id: last, mcp_server: ledger, tool: effect, params: { label: "${params.run} last", value: "${first.value}" } }
edges:
  - { source: pad, target: first }
  - { source: first, target: look }
  - { source: look, target: pay }
  - { source: pay, target: last }
