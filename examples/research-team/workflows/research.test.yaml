workflow: ./research.yaml
cases:
  - name: has a finding filed before it answers
    input: { message: What causes tides? }
    mocks:
      answer:
        - &search
          tool_calls: [{ name: ask_searcher, arguments: { message: What causes tides? } }]
        - tool_calls: [{ name: ask_archivist, arguments: { message: The Moon causes tides. } }]
        - text: The Moon.
      # The searcher is mocked turn by turn, and the archivist as a whole.
      answer.ask_searcher:
        - tool_calls: [{ name: files__read_text_file, arguments: { path: tides.md } }]
        - text: The Moon causes tides.
      answer.ask_searcher.files__read_text_file: { result: { content: The Moon pulls the sea. } }
      answer.ask_archivist: { result: Filed. }
    expect:
      output: The Moon.
      arguments:
        answer.ask_archivist: { message: The Moon causes tides. }

  - name: goes on when the searcher fails
    input: { message: What causes tides? }
    mocks:
      answer: [*search, { text: I could not find out. }]
      answer.ask_searcher: { error: The model is overloaded. }
    expect: { output: I could not find out. }

  - name: stops when a sub-agent has spent the budget
    input: { message: What causes tides? }
    mocks:
      answer: *search
      answer.ask_searcher: { result: The Moon., usage: { input_tokens: 200000 } }
    expect: { status: failed, error: { code: budget_exceeded } }
