workflow: ./hello_world.json
cases:
  - name: greets the world by default
    mocks:
      write: { result: { path: hello.txt } }
      read: { result: { content: "Hello, world!" } }
    expect:
      output: { write: { path: hello.txt }, read: { content: "Hello, world!" } }
      arguments:
        write: { content: "Hello, world!" }
        read: { path: hello.txt }
