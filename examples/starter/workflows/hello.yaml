name: Hello
description: Writes a greeting to the workspace and reads it back.
inputs:
  name: { type: string, default: world }
nodes:
  - id: write
    type: mcp_call
    mcp_server: file_tools
    tool: write_file
    params: { path: hello.txt, content: "Hello, ${params.name}!" }
  - id: read
    type: mcp_call
    mcp_server: file_tools
    tool: read_file
    params: { path: "${write.path}" }
edges:
  - { source: write, target: read }
