import { expect, test } from 'vitest';
import { listBlocks } from '../../../plan/walk.ts';
import { serversUsed } from '../../../tools/tool-uses.ts';
import { compileWorkflow } from '../../compile-workflow.ts';

const ask = (id) => ({ id, type: 'agent', agent_id: 'a', prompt: 'Hi' });
const compile = (agents, more = {}) =>
  compileWorkflow(JSON.stringify({ name: 'T', agents, steps: [ask('s')], ...more }));

test.each([
  [['agent:bb'], 'unknown_agent'],
  [['agent:'], 'unknown_agent'],
  [['b'], 'unknown_tool'],
  [['workflow:'], 'unknown_tool'],
  [['workflow:*'], 'unknown_tool'],
  [['agent:b', 'a2a:b'], 'duplicate_id'],
  [['agent:b', 'ask_b'], 'duplicate_id'],
  [['workflow:w', 'run_w'], 'duplicate_id'],
])('the tools %j are refused as %s', (tools, code) => {
  const tool = { service: 'S', method: 'm' };
  const { errors } = compile({ a: { tools }, b: {} }, { tools: { ask_b: tool, run_w: tool } });
  expect(errors).toMatchObject([{ code, path: 'agents.a.tools[0]' }]);
});

test('a plan needs the models and servers of the sub-agents that can be reached', () => {
  const { plan } = compile({
    a: { model: 'm/a', tools: ['agent:b'] },
    b: { model: 'm/b', tools: ['agent:c'] },
    c: { model: 'm/c', tools: ['files.read'] },
    idle: { model: 'm/idle' },
  });
  expect([plan?.models, serversUsed(plan!, new Map())]).toEqual([['m/a', 'm/b', 'm/c'], ['files']]);
});

test('a plan grows with the depth of its team and not with its width, up to a limit', () => {
  const circle = (ids) => Object.fromEntries(ids.map((id) => [id, { tools: ids.map((other) => `agent:${other}`) }]));
  const size = (ids) => listBlocks(compile(circle(ids)).plan!.root).length;
  expect(size(['a', 'b', 'c', 'd', 'e', 'f', 'g'])).toBe(size(['a']));
  const tools = Array.from({ length: 400 }, (_, index) => `workflow:w${index}`);
  expect(compile({ a: { tools: ['agent:a', ...tools] } }).errors).toMatchObject([{ code: 'limit_exceeded' }]);
});

test.each([
  ['tools: [ask_scout]', '', 'write agent:scout.'],
  ['tools: [agent: scout]', '', 'Leave the space out'],
  ['budget: { cost: 1 }', '', '"budget" goes at the top'],
  ['max_cost: 1', '', '"budget" goes at the top'],
  ['token_limit: 1', '', 'Did you mean "max_tokens"?'],
  ['', 'thread: $run.context_id', '{{ run.context_id }}'],
  ['', 'thread: $run.contextId', '{{ run.context_id }}'],
])('a hint says what to write for %s%s', (ofAgent, ofStep, hint) => {
  const { errors } = compileWorkflow(`
name: Team
agents: { lead: { ${ofAgent} }, scout: {} }
steps: [{ id: work, type: agent, agent_id: lead, prompt: Hi, ${ofStep} }]`);
  expect(errors).toMatchObject([{ hint: expect.stringContaining(hint) }]);
});
