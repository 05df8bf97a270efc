import { expect, test } from 'vitest';
import { compileWorkflow } from '../formats/compile-workflow.ts';

const CALL = { type: 'mcp', server: 's', tool: 't' };
const inSteps = (step: object) => ({ id: 'w', name: 'W', steps: [{ id: 'a', ...step }] });
const inGraph = (keys: object) => ({
  name: 'W',
  nodes: [{ id: 'a', type: 'mcp_call', mcp_server: 's', tool: 't', ...keys }],
});
const compile = (document: object) => compileWorkflow(JSON.stringify(document));

test.each([
  ['require_approval', 'requires_approval'],
  ['requiresApproval', 'requires_approval'],
  ['needs_approval', 'requires_approval'],
  ['approval_required', 'requires_approval'],
  ['repeatible', 'repeatable'],
  ['on_unkown', 'on_unknown'],
])('%s on a call is an error that suggests %s', (key, meant) => {
  for (const document of [inSteps({ ...CALL, [key]: true }), inGraph({ [key]: true })]) {
    expect(compile(document)).toMatchObject({ plan: null, errors: [{ hint: `Did you mean "${meant}"?` }] });
  }
});

test.each([
  ['misspelt approvers', inSteps({ type: 'approval', prompt: 'Go?', aprovers: ['dana'] }), /Did you mean "approvers"/],
  ['approvers on a call', inSteps({ ...CALL, requires_approval: true, approvers: ['dana'] }), /an approval step/],
  ['a gate on a step that calls nothing', inSteps({ type: 'end', requires_approval: true }), /on each call/],
  ['a gate on the whole workflow', { ...inSteps(CALL), requires_approval: true }, /on each call/],
])('%s is an error', (_, document, hint) => {
  expect(compile(document)).toMatchObject({ plan: null, errors: [{ hint: expect.stringMatching(hint) }] });
});

test.each(['table', 'retrys', 'owner'])('%s stays a warning', (key) => {
  expect(compile(inSteps({ ...CALL, [key]: 1 }))).toMatchObject({ errors: [], warnings: [{ code: 'unknown_key' }] });
});
