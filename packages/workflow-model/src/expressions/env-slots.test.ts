import { assert, expect, test } from 'vitest';
import { compileWorkflow } from '../formats/compile-workflow.ts';
import { listBlocks } from '../plan/walk.ts';
import { isJsonObject } from '../values/json.ts';
import { fillEnvSlots, findEnvSlots } from './env-slots.ts';
import { evaluate, type Scope } from './evaluate.ts';

test("only the plan's own variables are filled in, never those that data spells", () => {
  const params =
    '{__proto__: [1, "${env:A}"], mixed: "${params.x} ${env:B}", data: "${params.x}", escaped: "$${env:A}"}';
  const { plan } = compileWorkflow(`name: x\nnodes: [{id: a, mcp_server: s, tool: t, params: ${params}}]`);
  const call = plan && listBlocks(plan.root).find((block) => block.kind === 'call');
  assert(call);
  const scope: Scope = { now: 0, maxTextLength: 100, lookup: () => ({ x: '${env:A}' }) };
  const recorded = evaluate(call.arguments, scope);
  assert(isJsonObject(recorded));

  const sent = fillEnvSlots(recorded, findEnvSlots(call.arguments, scope), (name) => `secret-${name}`);
  expect(JSON.stringify(sent)).toBe(
    '{"__proto__":[1,"secret-A"],"mixed":"${env:A} secret-B","data":"${env:A}","escaped":"${env:A}"}',
  );
  expect(JSON.stringify(recorded)).not.toContain('secret');
});
