import { expect, test } from 'vitest';
import { compileWorkflow } from '../../compile-workflow.ts';

const compile = (agent) =>
  compileWorkflow(`name: T\nagents: {a: {${agent}}}\nsteps: [{id: s, type: agent, agent_id: a, prompt: Hi}]`);

test.each([
  ['model: []', 'model', /empty/],
  ['model: {a: b}', 'model', /list of 1 to 10/],
  ['temperature: 3', 'temperature', /2/],
  ['top_p: high', 'top_p', /number/],
  ['reasoning: lots', 'reasoning', /medium/],
  ['provider_options: {seed: 7}', 'provider_options.seed', /under their provider's name/],
  ['provider_options: {openai: {model: b}}', 'provider_options.openai.model', /agent's "model"/],
  ['provider_options: {openai: {store: true}}', 'provider_options.openai.store', /keeps the conversation/],
  ['provider_options: {openai: {maxCompletionTokens: 9}}', 'provider_options.openai.maxCompletionTokens', /max_tokens/],
  ['provider_options: {anthropic: {mcp_servers: []}}', 'provider_options.anthropic.mcp_servers', /"tools"/],
])('an agent with %s is refused', (agent, path, words) => {
  const { errors } = compile(agent);
  expect(errors).toMatchObject([{ path: `agents.a.${path}` }]);
  expect(`${errors[0].message} ${errors[0].hint}`).toMatch(words);
});

test('a plan needs every model of a list', () => {
  expect(compile('model: [a/b, c/d]').plan.models).toEqual(['a/b', 'c/d']);
});
