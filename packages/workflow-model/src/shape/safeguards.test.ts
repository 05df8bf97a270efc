import { expect, test } from 'vitest';
import { compileWorkflow } from '../formats/compile-workflow.ts';
import { readGuide } from '../formats/guide/read-guide.ts';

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

const inGuide = (job: object, top = {}) => ({ name: 'W', jobs: { j: { steps: [{ tool: 't' }], ...job } }, ...top });
const LOOP = { type: 'loop', do: [{ id: 'b', ...CALL }] };

test.each([
  ['maxConcurrent', /A loop over a list|"concurrency"/],
  ['concurency', /A loop over a list|"concurrency"/],
  ['rate-limit', /a pool/],
  ['rollback', /compensate/],
  ['budget', /max_tokens|tokens: /],
  ['budgte', /max_tokens|"budget"/],
  ['idempotencyKey', /repeatable|"idempotency_key"/],
  ['dry_run', /requires_approval/],
  ['unless', /router/],
  ['max_amount', /router/],
  ['timout', /"timeout"/],
  ['timeout_seconds', /"timeout"/],
])('%s is an error at the top and on a call, in every format', (key, hint) => {
  const keys = { [key]: 1 };
  for (const document of [
    inSteps({ ...CALL, ...keys }),
    { ...inSteps(CALL), ...keys },
    inGraph(keys),
    { ...inGraph({}), ...keys },
    inGuide({ steps: [{ tool: 't', ...keys }] }),
    inGuide({}, keys),
  ]) {
    const { plan, errors } = compile(document);
    expect([plan, errors]).toMatchObject([
      null,
      [{ path: expect.stringContaining(key), hint: expect.stringMatching(hint) }],
    ]);
  }
});

test.each([
  ['a timeout on a loop', inSteps({ ...LOOP, over: [1], timeout: 5 }), /on a call/],
  ['a timeout on a whole graph', { ...inGraph({}), timeout: 5 }, /on a call/],
  ['a condition on a call', inSteps({ ...CALL, when: 'input.ok' }), /router/],
  ['max_concurrent on a loop', inSteps({ ...LOOP, over: [1], max_concurrent: 2 }), /mean "concurrency"/],
  ['max_iterations on a loop', inSteps({ ...LOOP, over: [1], max_iterations: 2 }), /mean "max"/],
  [
    'concurrency on a while loop',
    inSteps({ ...LOOP, while: { field: 'input.x', op: 'truthy' }, concurrency: 2 }),
    /turns/,
  ],
  ['on_timeout with no timeout', inSteps({ type: 'halt', on_timeout: 'a' }), /Add "timeout"/],
  ['a maximum on an input', { ...inSteps(CALL), inputs: { n: { maximum: 500 } } }, /router/],
  ['max_concurrent outside a strategy', inGuide({ max_concurrent: 2 }), /strategy/],
])('%s is an error, and a warning in a workflow that is already saved', (_, document, hint) => {
  expect(compile(document)).toMatchObject({ plan: null, errors: [{ hint: expect.stringMatching(hint) }] });
  const saved = compileWorkflow(JSON.stringify(document), { isSaved: true });
  expect([saved.plan?.name, saved.warnings.length]).toEqual(['W', 1]);
});

test('a saved guide with a safeguard that does nothing can still be read', () => {
  const source = JSON.stringify(inGuide({}, { max_cost: 5 }));
  expect([readGuide(source).guide, readGuide(source, { isSaved: true }).guide?.name]).toEqual([null, 'W']);
});

test("a key in a guide's prose is not taken for a safeguard", () => {
  const practice = { title: 'T', do: 'This', dont: 'That', when: 'Always' };
  expect(compile(inGuide({}, { best_practices: [practice] })).errors).toEqual([]);
});

test.each(['table', 'retrys', 'owner', 'currency', 'bucket', 'timezone', 'minutes', 'max_retries', 'x-budget'])(
  '%s stays a warning',
  (key) => {
    expect(compile(inSteps({ ...CALL, [key]: 1 }))).toMatchObject({ errors: [], warnings: [{ code: 'unknown_key' }] });
  },
);

test('in steps that were saved before there were expressions, their braces stay text', () => {
  const source = JSON.stringify(inSteps({ type: 'end', result: 'token: ${{ secrets.TOKEN }}' }));
  expect(JSON.stringify(compileWorkflow(source, { predatesExpressions: true }).plan)).toContain(
    '{"kind":"literal","value":"token: ${{ secrets.TOKEN }}"}',
  );
  expect(JSON.stringify(compileWorkflow(source))).not.toContain('"value":"token: ${{');
});
