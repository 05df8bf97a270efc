id: research
name: Research team
description: Answers questions from a library, and files what it finds.
inputs:
  message: { type: string, description: Your question }
budget: { tokens: 200000 }
agents:
  lead:
    instructions: >-
      You lead a research team. For a new question, ask the searcher, have the archivist file the finding, and then answer
      briefly. Answer questions about this conversation yourself.
    tools: ["agent:searcher", "agent:archivist"]
  searcher:
    description: Finds the answer to a question in the library.
    instructions: List the folder ".", read the files that fit the question, and report what they say.
    tools: [files.list_directory, files.read_text_file]
  archivist:
    description: Files a finding in the team's archive.
    instructions: Store the finding as one entity of the type "finding", and say that it is filed.
    tools: [memory.create_entities]
steps:
  - id: answer
    type: agent
    agent_id: lead
    prompt: $input.message
    thread: ${{ run.context_id }}
    output: reply
    next: done
  - { id: done, type: end, result: $reply }
