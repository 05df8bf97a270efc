# Relative paths are relative to this file.
workflows: [./workflows]
workspace: ./workspace # the only folder that the built-in file_tools can reach

# Add the MCP servers that your workflows call:
#
# mcp_servers:
#   notes:
#     command: node
#     args: [notes-server.js]
#   crm:
#     url: http://localhost:9000/mcp
#     headers: { Authorization: "Bearer ${CRM_TOKEN}" }
#     tools:
#       refund: { requires_approval: true }
#
# Or use those of a desktop assistant or an editor:
#
# import: [.mcp.json]
