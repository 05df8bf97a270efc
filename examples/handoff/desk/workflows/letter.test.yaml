workflow: ./letter.yaml
cases:
  - name: writes one letter for the order
    input: { order: A1 }
    mocks:
      write: { result: { success: true } }
    expect: { output: { written: A1 }, calls: [write] }
