schema_version: 1
workflow: ./workflows/guide.yaml
cases:
  - name: repeats the run 01a2adee-de73-70eb-bc39-3a7f3f04c7b2
    job: finish
    judge: human
    input:
      run: guide finished
      padding: 1
    now: '2026-12-25T16:00:42.619Z'
    mocks:
      guide:tools:
        result:
          ledger-large:
            server: ledger
            tool: large
            input_schema:
              type: object
              properties:
                label:
                  type: string
                  description: Calls are counted by label.
                value:
                  description: Comes back in the result.
                hold:
                  type: string
                  description: Waits until this gate is released.
                delay_ms:
                  type: number
                  description: Waits this long.
                fail:
                  type: number
                  description: This many calls with the label answer with an error.
              required: []
          ledger-effect:
            server: ledger
            tool: effect
            input_schema:
              type: object
              properties:
                label:
                  type: string
                  description: Calls are counted by label.
                value:
                  description: Comes back in the result.
                hold:
                  type: string
                  description: Waits until this gate is released.
                delay_ms:
                  type: number
                  description: Waits this long.
                fail:
                  type: number
                  description: This many calls with the label answer with an error.
              required: []
          ledger-read:
            server: ledger
            tool: read
            input_schema:
              type: object
              properties:
                label:
                  type: string
                  description: Calls are counted by label.
                value:
                  description: Comes back in the result.
                hold:
                  type: string
                  description: Waits until this gate is released.
                delay_ms:
                  type: number
                  description: Waits this long.
                fail:
                  type: number
                  description: This many calls with the label answer with an error.
              required: []
      pad:
        result: x
      first:
        result:
          label: guide finished first
          value: guide finished
          count: 1
      look:
        result:
          label: guide finished look
          value: null
          count: 1
      pay:
        result:
          label: guide finished pay
          value: null
          count: 1
      last:
        result:
          label: guide finished last
          value: guide finished
          count: 1
    answers:
      pay:
        approved: true
    by: admin
    expect:
      status: completed
      output:
        steps:
          pad: x
          first:
            label: guide finished first
            value: guide finished
            count: 1
          look:
            label: guide finished look
            value: null
            count: 1
          pay:
            label: guide finished pay
            value: null
            count: 1
          last:
            label: guide finished last
            value: guide finished
            count: 1
        result:
          label: guide finished last
          value: guide finished
          count: 1
      calls:
        - pad
        - first
        - look
        - pay
        - last
      arguments:
        pad:
          label: guide finished pad
          value: 1
        first:
          label: guide finished first
          value: guide finished
        look:
          label: guide finished look
          hold: guide finished look
        pay:
          label: guide finished pay
          hold: guide finished pay
        last:
          label: guide finished last
          value: guide finished
