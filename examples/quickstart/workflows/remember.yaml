name: Remember
description: Stores a fact in the memory server, looks it up again, and writes it to a file.
inputs:
  topic: { type: string, default: Belay }
  fact: { type: string, default: never repeats a call whose result it has recorded }
nodes:
  - id: store
    type: mcp_call
    mcp_server: memory
    tool: create_entities
    params:
      entities: [{ name: "${params.topic}", entityType: topic, observations: ["${params.fact}"] }]
  - id: recall
    type: mcp_call
    mcp_server: memory
    tool: open_nodes
    params: { names: ["${params.topic}"] }
  - id: report
    type: mcp_call
    mcp_server: file_tools
    tool: write_file
    params:
      path: remembered.txt
      content: "${recall.entities.0.name} ${recall.entities.0.observations.0}.\n"
edges:
  - { source: store, target: recall }
  - { source: recall, target: report }
