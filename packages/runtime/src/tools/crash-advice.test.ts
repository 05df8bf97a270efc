import { compileWorkflow } from '@belay/workflow-model';
import { expect, test } from 'vitest';
import { adviseOnCrashes } from './crash-advice.ts';

const mapOf = (object) => new Map(Object.entries(object));
const reconcile = { tool: 'list', happened: 'key in result' };
const timed = { ...reconcile, retryAfterMs: 1000 };
const rules = {
  safe: { repeatable: true },
  keyed: { idempotencyArgument: 'id' },
  never: { repeatable: false },
  probed: { reconcile },
  mended: { reconcile: timed },
  blind: { reconcile: { ...timed, tool: 'pay' } },
};
const stdio = (trustAnnotations, tools = {}) => ({
  transport: { kind: 'stdio' },
  trustAnnotations,
  tools: mapOf(tools),
});
const routes = mapOf({ get: { request: { verb: 'GET' } }, post: { request: { verb: 'POST' } } });
const settings = {
  servers: mapOf({
    bank: stdio(true, rules),
    wary: stdio('read_only'),
    fresh: stdio(true),
    Shop: { transport: { kind: 'rest' }, trustAnnotations: true, tools: routes },
  }),
  services: mapOf({
    Till: { kind: 'mcp', server: 'bank', methods: mapOf({ lent: { reconcile: timed, idempotencyArgument: 'id' } }) },
    Code: { kind: 'module', methods: mapOf({ safe: rules.safe }) },
  }),
  agents: mapOf({ billing: {}, careful: rules.safe }),
};
const tools = [
  { name: 'pay', inputSchema: {} },
  { name: 'list', inputSchema: {}, annotations: { readOnlyHint: true } },
  { name: 'put', inputSchema: {}, annotations: { idempotentHint: true } },
  { name: 'charge', inputSchema: { properties: { idempotency_key: {} } } },
];
const catalog = mapOf({ bank: { status: 'up', tools }, wary: { status: 'up', tools } });

function advise(document) {
  const { plan, errors } = compileWorkflow(JSON.stringify({ id: 'it', name: 'It', ...document }, null, 1));
  expect(errors).toEqual([]);
  return adviseOnCrashes(plan, { settings, catalog, builtIn: ['file_tools'] });
}
const linesOf = (document) => advise(document).map(({ code, message, hint }) => `${code} ${message} ${hint}`);
const mcp = (server, tool, more = {}) => ({ type: 'mcp', server, tool, ...more });
const call = (service, method) => ({ type: 'call', service, method });

test.each([
  mcp('bank', 'list'),
  mcp('bank', 'put'),
  mcp('bank', 'safe'),
  mcp('bank', 'keyed'),
  mcp('bank', 'mended'),
  mcp('file_tools', 'write_file'),
  mcp('bank', 'pay', { repeatable: true }),
  mcp('bank', 'pay', { on_unknown: 'fail' }),
  mcp('bank', 'pay', { reconcile: { ...reconcile, retry_after: 5 } }),
  call('Shop', 'get'),
  call('Code', 'safe'),
  call('Till', 'lent'),
  { type: 'handoff', to: 'careful' },
  { type: 'handoff', to: 'billing', repeatable: true },
])('a call that needs nobody gets no advice: %j', (step) => {
  expect(linesOf({ steps: [{ id: 'a', ...step }] })).toEqual([]);
});

test.each([
  [mcp('bank', 'pay'), /^not_repeatable .*bank.pay.*"reconcile", or "repeatable: true"/],
  [mcp('bank', 'charge'), /"idempotency_argument: idempotency_key"/],
  [mcp('wary', 'put'), /trust_annotations/],
  [mcp('fresh', 'pay'), /^tool_not_known .*belay lock/],
  [mcp('bank', 'never', { repeatable: true }), /Add "reconcile" in belay.yaml.$/],
  [mcp('bank', 'never', { reconcile: { ...reconcile, retry_after: 5 } }), /put "reconcile" there/],
  [mcp('bank', 'probed', { repeatable: true }), /^no_retry_after .*Add "retry_after"/],
  [mcp('bank', 'blind'), /^unsafe_probe .*bank.pay/],
  [mcp('bank', 'lent'), /through the service Till/],
  [call('Shop', 'post'), /^not_repeatable .*Shop.post/],
  [call('Code', 'pay'), /^not_repeatable .*Code.pay/],
  [{ type: 'a2a', agent: 'billing', message: 'Pay.' }, /the agent billing.*its card/],
  [{ type: 'handoff', to: 'billing' }, /the agent billing/],
  [{ type: 'handoff', to: '$input.who' }, /the agent billing/],
])('a call that needs a person gets the mend that fits: %j', (step, words) => {
  expect(linesOf({ steps: [{ id: 'a', ...step }] })).toEqual([expect.stringMatching(words)]);
});

test("an agent's tools are named once, where they are offered", () => {
  const agents = { clerk: { instructions: 'Go.', tools: ['bank.pay', 'bank.list', 'wary.*', 'a2a:billing'] } };
  const ask = { type: 'agent', agent_id: 'clerk', prompt: 'Go' };
  const steps = [
    { id: 'a', ...ask, next: 'b' },
    { id: 'b', ...ask },
  ];
  expect(advise({ agents, steps })).toMatchObject([
    { path: 'agents.clerk.tools[0]' },
    { path: 'agents.clerk.tools[2]', message: expect.stringMatching(/wary.pay.*wary.put, wary.charge/) },
    { path: 'agents.clerk.tools[3]' },
  ]);
});

test("a graph's nodes and a guide's steps and tools are covered", () => {
  const nodes = ['list', 'pay'].map((tool) => ({ id: tool, type: 'mcp_call', mcp_server: 'bank', tool }));
  expect(advise({ nodes })).toMatchObject([{ path: 'nodes[1].tool' }]);
  const steps = [{ tool: 'bank-list' }, { tool: 'bank-put', dangerous: true }, { tool: 'bank-pay', repeatable: true }];
  expect(linesOf({ tool_guide: [{ tool: 'bank-charge' }], jobs: { go: { steps } } })).toEqual([
    expect.stringContaining('bank.charge'),
    expect.stringContaining('bank.put'),
  ]);
});
