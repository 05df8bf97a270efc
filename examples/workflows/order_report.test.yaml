workflow: ./order_report.yaml
cases:
  - name: files and adds up only the open orders
    mocks:
      write: { result: { success: true } }
      find: { result: { total: 2 } }
    expect:
      output: { total: 155, mention_rope: 2 }
      arguments:
        write: [{ path: orders/A1/order.txt }, { path: orders/A3/order.txt }]

  - name: stops if the second order cannot be filed
    mocks:
      write: { result: { success: true } }
      "file[1]/write": { error: The disk is full. }
    expect: { error: The disk is full., calls: [write, write] }
