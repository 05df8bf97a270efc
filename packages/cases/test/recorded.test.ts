import type { Signal } from '@belay/engine';
import { compileWorkflow } from '@belay/workflow-model';
import { expect, test } from 'vitest';
import { RecordedRun, writeCase } from '../src/index.ts';

test('a gated call that was refused before its gate was asked is repeated by its case', async () => {
  const pay = 'type: mcp, server: shop, tool: pay';
  const { plan } = compileWorkflow(`name: Pay\nsteps: [{id: a, ${pay}, next: b}, {id: b, ${pay}}]`);
  const policy = { requiresApproval: true };
  const signals: Signal[] = [
    { type: 'started', limits: { activations: 100, valueBytes: 1e6, runBytes: 1e6, cancelGraceMs: 0 } },
    { type: 'call_prepared', path: 'a', ticket: '1', policy },
    { type: 'item_answered', path: 'a', item: 1, output: { approved: true }, by: 'tester' },
    { type: 'call_prepared', path: 'a', ticket: '2', policy },
    { type: 'call_ended', path: 'a', ticket: '2', outcome: { kind: 'result', value: 1 } },
    { type: 'call_ended', path: 'b', ticket: null, outcome: { kind: 'refused', code: 'no_command', message: 'Gone.' } },
  ];
  const recorded = new RecordedRun(plan!, {});
  for (const signal of signals) recorded.replay({ ...signal, at: 0 });
  expect(await writeCase(recorded, 'refused')).toMatchObject({
    problems: [],
    written: { expect: { status: 'failed', error: { step: 'b' } } },
  });
});
