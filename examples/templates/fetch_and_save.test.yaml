workflow: ./fetch_and_save.json
cases:
  - name: tries again after an error and a timeout
    mocks:
      fetch: [{ error: Busy. }, { timeout: true }, { result: { files: [] } }]
      save: { result: { success: true } }
    expect:
      calls: [fetch, fetch, fetch, save]
      arguments:
        save: { content: 'Result: {"files":[]}' }

  - name: gives up after three retries
    mocks:
      fetch: { error: Busy. }
    expect: { error: Busy., calls: [fetch, fetch, fetch, fetch] }
