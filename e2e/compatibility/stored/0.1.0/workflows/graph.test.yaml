schema_version: 1
workflow: ./workflows/graph.yaml
cases:
  - name: repeats the run 01a2adee-d2a5-7634-9145-930be3942583
    input:
      run: graph finished
      padding: 1
    now: '2026-12-25T16:00:40.087Z'
    mocks:
      pad:
        result: x
      first:
        result:
          label: graph finished first
          value: graph finished
          count: 1
      look:
        result:
          label: graph finished look
          value: null
          count: 1
      pay:
        result:
          label: graph finished pay
          value: null
          count: 1
      last:
        result:
          label: graph finished last
          value: graph finished
          count: 1
    answers:
      pay:
        approved: true
    by: admin
    expect:
      status: completed
      output:
        pad: x
        first:
          label: graph finished first
          value: graph finished
          count: 1
        look:
          label: graph finished look
          value: null
          count: 1
        pay:
          label: graph finished pay
          value: null
          count: 1
        last:
          label: graph finished last
          value: graph finished
          count: 1
      calls:
        - pad
        - first
        - look
        - pay
        - last
      arguments:
        pad:
          label: graph finished pad
          value: 1
        first:
          label: graph finished first
          value: graph finished
        look:
          label: graph finished look
          hold: graph finished look
        pay:
          label: graph finished pay
          hold: graph finished pay
        last:
          label: graph finished last
          value: graph finished
