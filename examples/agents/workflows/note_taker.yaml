id: note_taker
name: Note taker
description: An agent keeps notes in the workspace. It reads them freely, and asks you before it writes one.
inputs:
  request: { type: string, default: Note that the plants need water on Fridays. }
agents:
  secretary:
    instructions: You keep notes as short Markdown files. Look at what is there before you write, and say what you did.
    tools: [file_tools.list_files, file_tools.read_file, save_note]
    max_turns: 6
tools:
  save_note:
    description: Save a note, replacing any of the same name
    parameters:
      - { name: path, required: true, description: A file name that ends in .md }
      - { name: content, required: true }
    service: file_tools
    method: write_file
    requires_approval: true
steps:
  - { id: screen, type: guardrail, content: $input.request, checks: [prompt_injection, pii], next: work }
  - { id: work, type: agent, agent_id: secretary, prompt: $input.request, output: reply, next: done }
  - { id: done, type: end, result: $reply }
