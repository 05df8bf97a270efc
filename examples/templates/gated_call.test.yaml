workflow: ./gated_call.json
cases:
  - name: publishes nothing until someone answers
    mocks: &written
      draft: { result: { success: true } }
    expect: { status: waiting, calls: [draft] }

  - name: publishes nothing that was refused
    mocks: *written
    answers:
      publish: { approved: false }
    expect: { error: { code: rejected }, calls: [draft] }

  - name: publishes the text as the approver edited it
    mocks:
      <<: *written
      publish: { result: { success: true } }
    answers:
      publish: { approved: true, arguments: { path: published/notice.txt, content: We are closed on Monday. } }
    expect:
      arguments:
        publish: { content: We are closed on Monday. }
