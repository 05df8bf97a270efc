workflow: ./team_notes_guide.yaml
cases:
  - name: reads back only the notes that are not empty
    job: welcome
    input: { people: [Ada, Grace] }
    mocks:
      write-notes: { result: { success: true } }
      list-notes: { result: { files: [{ name: Ada.txt, size: 13 }, { name: Grace.txt, size: 0 }] } }
      read-notes: { result: { content: "Welcome, Ada!" } }
    expect:
      calls: [write-notes, write-notes, list-notes, read-notes]
      arguments:
        write-notes: [{ content: "Welcome, Ada!" }, { content: "Welcome, Grace!" }]
        read-notes: { path: notes/Ada.txt }
