# A guide: a prompt for an assistant (belay export) that Belay can also run (belay run).
name: team_notes
description: Writes one note per person into the workspace, and reads them back.
version: "1.0.0"
category: example

inputs:
  people: { type: array, default: [Ada, Grace, Edsger] }

overview: |
  Notes are text files under `notes/` in the workspace, one for each person.

tool_guide:
  - tool: file_tools-write_file
    when: A person needs a new note
    notes: It replaces a note that exists.
  - tool: file_tools-list_files
    when: You need to know who has a note

best_practices:
  - title: Look before you read
    do: List the notes first, and read only those that exist.
    dont: Guess a file's name.

warnings:
  - Writing a note replaces the one before it.

jobs:
  welcome:
    name: Welcome everyone
    strategy: { parallel: true, max_concurrent: 2 }
    steps:
      - name: Write notes
        tool: file_tools-write_file
        loop: { over: people, item: person }
        with:
          path: notes/${person}.txt
          content: Welcome, ${person}!
        validation: { check: success == true }

      - name: Collect
        action: aggregate

      - name: List notes
        tool: file_tools-list_files
        with: { path: notes }

      - name: Drop empty notes
        action: filter
        with: { from: previous.files, where: size > 0 }

      - name: Read notes
        tool: file_tools-read_file
        loop: { over: previous, item: note }
        with: { path: "notes/${note.name}" }

examples:
  - trigger: Welcome Ada to the team
    flow:
      - tool: file_tools-write_file
        with: { path: notes/Ada.txt, content: "Welcome, Ada!" }
        says: I have left Ada a note.
