import { expect, test } from 'vitest';
import { checkPeers } from '../../../tools/check-peers.ts';
import { checkTools } from '../../../tools/check-tools.ts';
import { serversUsed } from '../../../tools/tool-uses.ts';
import { compileWorkflow } from '../../compile-workflow.ts';

const ASK = '{id: s, type: agent, agent_id: a, prompt: Hi}';
const compile = (top, step = ASK) => compileWorkflow(`name: T\n${top}\nsteps: [${step}]`);

// biome-ignore format: one case a line
test.each([
  ['agents: {aa: {}}', ASK, 'unknown_agent', 'steps[0].agent_id'],
  ['agents: {a: {tools: [fnd]}}\ntools: {find: {service: S, method: m}}', ASK, 'unknown_tool', 'agents.a.tools[0]'],
  ['', '{id: s, type: a2a, agent: peer}', 'missing_key', 'steps[0]'],
  ['agents: [{id: a}, {id: a}]', ASK, 'duplicate_id', 'agents[1].id'],
  ['agents: [{id: a}, {model: m}]', ASK, 'missing_key', 'agents[1]'],
  ['agents: {a: {max_turns: 0}}', ASK, 'bad_value', 'agents.a.max_turns'],
  ['agents: {a: {tools: t}}\ntools: {t: {service: S}}', ASK, 'missing_key', 'tools.t.method'],
  ['agents: {a: {}}', '{id: s, type: handoff}', 'unset_variable', 'steps[0]'],
  ['', '{id: s, type: guardrail, checks: [pii]}', 'missing_key', 'steps[0]'],
  ['', '{id: s, type: guardrail, content: x, checks: []}', 'bad_value', 'steps[0].checks'],
  ['', '{id: s, type: guardrail, content: x, checks: [regex]}', 'missing_key', 'steps[0].checks[0]'],
  ['', '{id: s, type: guardrail, content: x, checks: [{type: regex, pattern: "("}]}', 'bad_pattern', 'steps[0].checks[0].pattern'],
  ['', '{id: s, type: guardrail, content: x, checks: [pie]}', 'bad_value', 'steps[0].checks[0]'],
])('%j with %s is refused as %s', (top, step, code, path) => {
  expect(compile(top, step).errors).toMatchObject([{ code, path }]);
});

test('a check that is written by its name, or with the keys of another, is told how to write it', () => {
  const guard = (check) => compile('', `{id: s, type: guardrail, content: x, checks: [${check}]}`);
  expect(guard('{length: {max: 5}}').errors).toMatchObject([{ hint: expect.stringContaining('type: length') }]);
  expect(guard('{type: pii, max: 5}').errors).toMatchObject([{ code: 'no_effect', path: 'steps[0].checks[0].max' }]);
});

test.each([
  ['shop.*', [{ code: 'ungated_tool', path: 'agents.a.tools[1]' }]],
  ['shop.refund', [{ code: 'ungated_tool', path: 'agents.a.tools[1]' }]],
  ['shop.find', []],
])('a way round a gated tool is a warning: %s', (other, warnings) => {
  const gated = 'tools: {t: {service: shop, method: refund, requires_approval: true}}';
  expect(compile(`agents: {a: {tools: [t, ${other}]}}\n${gated}`).warnings).toMatchObject(warnings);
});

test('a mapping by id and a list mean the same', () => {
  const { root } = compile('agents: {a: {model: m, tools: [x.y]}}').plan;
  expect(compile('agents: [{id: a, model: m, tools: x.y}]').plan.root).toEqual(root);
});

test('a plan lists the models of the agents that speak', () => {
  const agents = 'agents: {a: {model: m}, b: {}}';
  expect(compile(agents).plan.models).toEqual(['m']);
  expect(compile(agents, ASK.replace('agent_id: a', 'agent_id: $input.who')).plan.models).toEqual(['m', null]);
});

test('the tools that agents are offered are checked like calls', () => {
  const { plan } = compile('agents: {a: {tools: [crm.fnd, crm.*, t]}}\ntools: {t: {service: Shop, method: m}}');
  expect(serversUsed(plan)).toEqual(['crm', 'Shop']);
  const catalog = new Map([['crm', { status: 'up', tools: [{ name: 'find', inputSchema: { required: ['id'] } }] }]]);
  expect(checkTools(plan, catalog).errors).toMatchObject([
    { code: 'unknown_tool', path: 'agents.a.tools[0]', hint: 'Did you mean "find"?' },
    { code: 'unknown_service', path: 'tools.t.service' },
  ]);
});

test('a plan holds instructions once, however many steps use them', () => {
  const steps = ['x', 'y', 'z'].map((id) => ASK.replace('id: s', `id: ${id}`)).join(', ');
  expect(JSON.stringify(compile('agents: {a: {instructions: UNIQUE}}', steps).plan).match(/UNIQUE/g)).toHaveLength(1);
});

test("a name that is none of the workflow's agents must be an A2A agent's", () => {
  const { plan } = compile('agents: {a: {handoffs: [bos, billing], tools: [a2a:other]}, boss: {}}');
  expect(checkPeers(plan, ['billing'])).toMatchObject([
    { code: 'unknown_agent', path: 'agents.a.handoffs[0].agent_id', hint: 'Did you mean "boss"?' },
    { code: 'unknown_agent', path: 'agents.a.tools[0]' },
  ]);
});
