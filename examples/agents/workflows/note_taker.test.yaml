workflow: ./note_taker.yaml
cases:
  - name: looks first, and saves the note once that is approved
    mocks:
      work:
        - tool_calls: [{ name: file_tools__list_files }]
        - &save
          tool_calls: [{ name: save_note, arguments: { path: plants.md, content: Water on Fridays. } }]
        - text: I saved plants.md.
      work.file_tools__list_files: { result: { files: [] } }
      work.save_note: { result: { success: true } }
    answers:
      work.save_note: { approved: true }
    expect:
      output: I saved plants.md.
      calls: [work, work.file_tools__list_files, work, work.save_note, work]

  - name: saves nothing that was refused
    mocks:
      work: [*save, { text: I left it unsaved. }]
    answers:
      work.save_note: { approved: false }
    expect: { calls: [work, work] }

  - name: keeps an e-mail address from the model
    input: { request: Note that ada@example.com waters the plants. }
    expect: { status: failed, error: { step: screen }, calls: [] }
