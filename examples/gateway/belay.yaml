workflows: [./workflows]
mcp_servers:
  files:
    command: node
    args: [node_modules/@modelcontextprotocol/server-filesystem/dist/index.js, ./handbook]
  memory:
    command: node
    args: [node_modules/@modelcontextprotocol/server-memory/dist/index.js]
    # The graph is in this file, so all callers share it.
    env: { MEMORY_FILE_PATH: "${workspaceFolder}/memory.jsonl" }
services:
  Shop:
    url: http://127.0.0.1:${BACKENDS_PORT:-7352}
    methods:
      get_order: { request: "GET /orders/{id}" }
      refund: { request: "POST /refunds" }
a2a_agents:
  shipping:
    url: http://127.0.0.1:${BACKENDS_PORT:-7352}/shipping
    expose: { roles: [support] }
toolsets:
  support:
    roles: [support]
    tools: ["files.read_*", "files.list_*", "memory.*", "Shop.*", "a2a:shipping", "workflow:refund-all"]
  docs:
    roles: [docs]
    tools: ["files.*", "memory.*"]
policies:
  - name: large-refunds
    tools: [Shop.refund]
    when: args.amount > 5000
    approval: { approvers: [finance] }
  - name: docs-delete
    tools: ["memory.delete_*"]
    when: "!('docs' in caller.roles)"
    deny: Only the docs team may delete from the memory.
