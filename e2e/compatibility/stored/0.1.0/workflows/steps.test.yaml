schema_version: 1
workflow: ./workflows/steps.yaml
cases:
  - name: repeats the run 01a2adee-da14-763e-a22a-4f6c623c3ce1
    input:
      run: steps finished
      padding: 1
    now: '2026-12-25T16:00:41.500Z'
    mocks:
      pad:
        result: x
      first:
        result:
          label: steps finished first
          value: steps finished
          count: 1
      look:
        result:
          label: steps finished look
          value: null
          count: 1
      pay:
        result:
          label: steps finished pay
          value: null
          count: 1
      last:
        result:
          label: steps finished last
          value: steps finished
          count: 1
    answers:
      pay:
        approved: true
    by: admin
    expect:
      status: completed
      output:
        last:
          label: steps finished last
          value: steps finished
          count: 1
      calls:
        - pad
        - first
        - look
        - pay
        - last
      arguments:
        pad:
          label: steps finished pad
          value: 1
        first:
          label: steps finished first
          value: steps finished
        look:
          label: steps finished look
          hold: steps finished look
        pay:
          label: steps finished pay
          hold: steps finished pay
        last:
          label: steps finished last
          value: steps finished
