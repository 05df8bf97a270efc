workflow: ./remember.yaml
cases:
  - name: writes down what the memory server recalls
    input: { topic: Rope, fact: is 60 metres long }
    mocks:
      store: { result: {} }
      recall: { result: { entities: [{ name: Rope, observations: [is 60 metres long] }] } }
      report: { result: { success: true } }
    expect:
      calls: [store, recall, report]
      arguments:
        recall: { names: [Rope] }
        report: { content: "Rope is 60 metres long.\n" }

  - name: waits for a decision when it cannot tell whether the fact was stored
    mocks:
      store: { unknown: true }
    expect: { status: waiting, calls: [store] }
