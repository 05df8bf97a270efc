name: Refund
inputs:
  order: { type: string }
nodes:
  - { id: lookup, mcp_server: shop, tool: get_order, params: { order: "${params.order}" } }
  - { id: pay, mcp_server: shop, tool: refund, params: { order: "${params.order}", amount: "${lookup.total}" } }
  - id: tell
    mcp_server: shop
    tool: send_email
    params: { order: "${params.order}", text: "We have refunded ${pay.refunded} euros." }
edges:
  - { source: lookup, target: pay }
  - { source: pay, target: tell }
