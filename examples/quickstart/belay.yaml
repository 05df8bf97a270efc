# The settings that `npm start` uses. The memory server is the Model Context Protocol project's own.
workflows: [./workflows]
workspace: ./workspace
mcp_servers:
  memory:
    command: node
    args: [../../node_modules/@modelcontextprotocol/server-memory/dist/index.js]
    env: { MEMORY_FILE_PATH: "${workspaceFolder}/memory.jsonl" }
