workflows: [./workflows]
models:
  # To use a real model, name it here, such as gpt-4o with OPENAI_API_KEY set.
  default: scripted/demo
  providers:
    scripted: { base_url: "http://127.0.0.1:${MODEL_PORT:-7353}/v1" }
  info:
    # Made up, so that the console has a cost to show.
    scripted/demo: { price: { input: 1, output: 4 } }
mcp_servers:
  files:
    command: node
    args: [node_modules/@modelcontextprotocol/server-filesystem/dist/index.js, ./library]
  memory:
    command: node
    args: [node_modules/@modelcontextprotocol/server-memory/dist/index.js]
    env: { MEMORY_FILE_PATH: "${workspaceFolder}/memory.jsonl" }
