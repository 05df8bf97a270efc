workflows: [./workflows]
mcp_servers:
  shop:
    command: node
    args: [shop.mjs]
    tools:
      refund: { requires_approval: true }
