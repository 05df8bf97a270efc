id: complaint
name: Take a complaint
description: Hands a refund to the billing office, and gives its answer.
inputs:
  order: { type: string }
steps:
  - id: refund
    type: handoff
    to: billing
    skill: run_refund
    context: { order: $input.order }
    output: receipt
    next: done
  - { id: done, type: end, result: $receipt }
