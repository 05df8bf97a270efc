# Run this with: belay test
workflow: ./hello.yaml
cases:
  - name: greets by name
    input: { name: Ada }
    mocks:
      write: { result: { path: hello.txt } }
      read: { result: { content: "Hello, Ada!" } }
    expect:
      calls: [write, read]
      arguments:
        write: { content: "Hello, Ada!" }
        read: { path: hello.txt }

  - name: reads nothing if it could not write
    mocks:
      write: { error: The disk is full. }
    expect: { status: failed, error: { step: write }, calls: [write] }
