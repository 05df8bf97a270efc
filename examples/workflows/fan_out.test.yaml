workflow: ./fan_out.json
cases:
  - name: lists the folder once both files are written
    mocks:
      north: { result: { success: true }, after: 2 seconds }
      south: { result: { success: true } }
      list: { result: { files: [north.txt, south.txt] } }
      index: { result: { success: true } }
    expect:
      calls: [north, south, list, index]
      arguments:
        index: { content: '{"files": ["north.txt","south.txt"]}' }

  - name: lists nothing if one of them fails
    mocks:
      north: { result: { success: true } }
      south: { error: The disk is full. }
    expect: { error: { step: south }, calls: [north, south] }
