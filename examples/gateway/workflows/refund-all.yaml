id: refund-all
name: Refund all
description: Refunds an order's whole total.
inputs:
  order: { type: string }
nodes:
  - { id: lookup, mcp_server: Shop, tool: get_order, params: { id: "${params.order}" } }
  - { id: pay, mcp_server: Shop, tool: refund, params: { order: "${params.order}", amount: "${lookup.total}" } }
edges:
  - { source: lookup, target: pay }
