import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { CatalogServer } from '../../tools/catalog.ts';
import { compileWorkflow } from '../compile-workflow.ts';
import { chooseJob } from '../jobs.ts';
import { readGuide } from './read-guide.ts';
import { renderGuideMarkdown } from './render.ts';
import { listGuideTools } from './tools.ts';

const compile = (text: string, options = {}) => compileWorkflow(`name: G\n${text}`, options);
const job = (steps: string) => `jobs: { j: { steps: [${steps}] } }`;
const codes = (found: readonly { code: string }[]) => found.map(({ code }) => code);

test('a name is all that a guide needs', () => {
  const { plan, warnings } = compile('', { strict: true });
  expect([plan?.format, warnings]).toEqual(['guide', []]);
  expect(chooseJob(plan, undefined)).toMatchObject({ problem: expect.stringContaining('nothing to run') });
});

test.each([
  ['description: [a]', 'bad_value'],
  ['tags: [{ a: b }]', 'bad_value'],
  ['mcp_tools: { a: b }', 'bad_value'],
  ['tool_guide: [{ when: Always }]', 'missing_key'],
  ['best_practices: [{ title: T, do: D }]', 'missing_key'],
  ['examples: [{ trigger: Hello }]', 'missing_key'],
  ['examples: [{ trigger: Hello, flow: [{ says: Hi }] }]', 'tool_or_action'],
  ['prompt_sections: { core: [overvew] }', 'bad_value'],
  ['overveiw: Text', 'unknown_key'],
  ['jobs: { j: { name: J } }', 'missing_key'],
  [job('{ tool: a, action: present }'), 'tool_or_action'],
  [job('{ tool: a, validation: { check: a > 1, on_fail: explode } }'), 'bad_value'],
  [job('{ tool: a, loop: { until: a > 1, interval: now and then } }'), 'bad_value'],
  [job('{ tool: a, loop: { item: x } }'), 'missing_key'],
  [job('{ tool: a, with: { x: "${steps.b}" } }, { tool: b }'), 'unknown_step'],
  [job('{ tool: a, with: { x: "${env:HOME}" } }'), 'bad_reference'],
])('%s is a warning in light validation, and an error in strict', (text, code) => {
  const light = compile(text);
  expect([light.errors, codes(light.warnings)]).toEqual([[], [code]]);
  expect(codes(compile(text, { strict: true }).errors)).toEqual([code]);
  if (text.startsWith('jobs'))
    expect(chooseJob(light.plan, 'j')).toMatchObject({ problem: expect.stringContaining('Line 2') });
});

test.each([
  ['jobs: [a]', 'bad_value'],
  [job('just do it'), 'bad_value'],
  ['jobs: { a: { needs: b, steps: [{ tool: a }] } }', 'unknown_job'],
  ['jobs: { a: { needs: a, steps: [{ tool: a }] } }', 'cycle'],
  [job('{ tool: a, require_approval: true }'), 'unknown_key'],
  [job('{ tool: a, dangerus: true }'), 'unknown_key'],
  ['requires_approval: true', 'unknown_key'],
  ['sections: [{ title: Overview }]', 'old_layout'],
  ['parameters: { type: object }', 'not_a_workflow'],
])('%s is an error even in light validation', (text, code) => {
  expect(codes(compile(text).errors)).toEqual([code]);
});

test('a run names a job, unless there is only one, and cannot use one whose need is faulty', () => {
  const { plan } = compile(
    'jobs: { build: { steps: [{ name: Nothing }] }, ship: { needs: build, steps: { tool: a } }, ok: { steps: { tool: a } } }',
  );
  expect(chooseJob(plan, 'ok')).toEqual({ ok: true, job: 'ok' });
  expect(chooseJob(plan, undefined)).toMatchObject({ problem: expect.stringContaining('build, ship, ok') });
  expect(chooseJob(plan, 'shp')).toMatchObject({ problem: expect.stringContaining('Did you mean "ship"?') });
  expect(chooseJob(plan, 'ship')).toMatchObject({ problem: expect.stringContaining('neither "tool" nor "action"') });
  expect(chooseJob(compile(job('{ tool: a }')).plan, undefined)).toEqual({ ok: true, job: 'j' });
});

test('each step that will need a judgement gets a notice, which is never an error', () => {
  const steps = [
    '{ tool: a, loop: { over: subjects } }',
    '{ tool: b, loop: { until: "status == \'done\'" }, validation: { check: It looks right } }',
    '{ action: evaluate }',
    '{ action: filter, with: { where: n > 1 } }',
    '{ action: confirm }',
  ];
  const { errors, warnings } = compile(job(steps.join(', ')), { strict: true });
  expect(errors).toEqual([]);
  expect(warnings.map(({ code, path }) => `${code} ${path}`)).toEqual([
    'judgement jobs.j.steps[0].loop.over',
    'judgement jobs.j.steps[1].validation.check',
    'judgement jobs.j.steps[2].action',
  ]);
});

describe('against a catalog', () => {
  const up = (...names: string[]): CatalogServer => ({
    status: 'up',
    tools: names.map((name) => ({ name, inputSchema: name === 'load' ? { required: ['file'] } : {} })),
  });
  const catalog = new Map([
    ['a', up('load', 'b-c', 'x-y')],
    ['a-b', up('c', 'd')],
  ]);

  test('an unknown tool is a warning wherever it stands, and an error in strict validation', () => {
    const text = `${job('{ tool: a-lod }')}\ntool_guide: [{ tool: no }]\nexamples: [{ trigger: T, flow: [{ tool: no }] }]\nmcp_tools: [no]`;
    const { warnings } = compile(text, { catalog });
    expect(warnings.map(({ path }) => path)).toEqual([
      'jobs.j.steps[0].tool',
      'tool_guide[0].tool',
      'examples[0].flow[0].tool',
      'mcp_tools[0]',
    ]);
    expect(warnings[0].hint).toBe('Did you mean "a-load"?');
    expect(compile(text, { catalog, strict: true }).errors).toEqual(warnings);
  });

  test.each([
    ['a-b-d', [], []],
    ['x-y', [], []],
    ['a-b-c', ['ambiguous_tool'], []],
    ['a-load', [], ['judgement']],
  ])('%s gives the errors %j and the warnings %j', (tool, errors, warnings) => {
    const found = compile(job(`{ tool: ${tool} }`), { catalog });
    expect([codes(found.errors), codes(found.warnings)]).toEqual([errors, warnings]);
  });

  test.each([
    ['x-y', ['server_down']],
    ['a-b-d', []],
  ])('with the server x down, %s gives %j', (tool, warnings) => {
    const partial = new Map([...catalog, ['x', { status: 'down', message: 'Refused.' } as const]]);
    const found = compile(job(`{ tool: ${tool} }`), { catalog: partial, strict: true });
    expect([found.errors, codes(found.warnings)]).toEqual([[], warnings]);
  });
});

describe("a guide's tools", () => {
  const BODY = `
tool_guide: [{ tool: s-b, dangerous: yes }]
jobs: { j: { steps: [{ tool: s-a }, { tool: s-a, requires_approval: perhaps }] } }
examples: [{ trigger: T, flow: [{ tool: s-c }] }]`;
  const toolsWith = (line: string) => listGuideTools(readGuide(`name: G\n${line}${BODY}`).guide);

  test.each(['', 'mcp_tools: true', 'mcp_tools: auto', 'mcp_tools: All', 'mcp_tools: yes'])(
    'are those that it names, with %j',
    (line) => {
      expect(toolsWith(line)).toEqual([
        { name: 's-a', gated: true, dangerous: false },
        { name: 's-b', gated: false, dangerous: true },
        { name: 's-c', gated: false, dangerous: false },
      ]);
    },
  );

  test.each([
    ['false', []],
    ['no', []],
    ['[]', []],
    ['s-z', ['s-z']],
    ['[s-b, s-z]', ['s-b', 's-z']],
  ])('with mcp_tools: %s are %j', (value, names) => {
    expect(toolsWith(`mcp_tools: ${value}`).map(({ name }) => name)).toEqual(names);
  });
});

test.each([
  ['steps', job('{ tool: a }, '.repeat(2001))],
  ['references', job(`{ tool: a, with: { x: "${'${a}'.repeat(5001)}" } }`)],
  ['list entries', `tags: [${'a, '.repeat(10_001)}]`],
])('too many %s are refused once, by name', (kind, text) => {
  expect(compile(text).errors).toMatchObject([{ code: 'limit_exceeded', message: expect.stringContaining(kind) }]);
});

test('whatever its parts hold, a guide compiles and renders, or has errors', async () => {
  const words = fc.constantFrom(
    'a',
    'j',
    '${a',
    '${steps.a.b}',
    'a > 1',
    'not',
    'filter',
    'validate',
    'skip',
    '__proto__',
  );
  const any = fc.oneof(words, words, fc.jsonValue({ maxDepth: 2 }));
  const part = (keys: string, more = {}) =>
    fc.record({ ...Object.fromEntries(keys.split(' ').map((key) => [key, any])), ...more }, { requiredKeys: [] });
  const step = part('name tool action dangerous', {
    with: part('where from x'),
    loop: part('over item until interval'),
    validation: part('check on_fail'),
  });
  const jobs = fc.record({ j: part('if strategy', { steps: fc.array(step, { maxLength: 3 }) }) });
  const guides = part('tags mcp_tools warnings prompt_sections coding_guidelines', { jobs });
  let compiled = 0;
  for (const written of await fc.sample(guides, { seed: 6, numRuns: 500 })) {
    const source = JSON.stringify({ name: 'G', ...written });
    const { plan, errors } = compileWorkflow(source);
    expect(plan === null).toBe(errors.length > 0);
    if (plan === null) continue;
    compiled++;
    expect(renderGuideMarkdown(readGuide(source).guide)).toMatch(/^# G/);
  }
  expect(compiled).toBeGreaterThan(100);
});
