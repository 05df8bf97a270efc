import { expect, test } from 'vitest';
import { compileWorkflow } from './compile-workflow.ts';
import { chooseWebhook } from './webhook-expressions.ts';

const BODIES = {
  graph: 'nodes: [{ id: a, mcp_server: s, tool: t }]',
  steps: 'steps: [{ id: a, type: end }]',
  guide: 'jobs: { one: { name: One, steps: [{ name: A, tool: s-t }] } }',
};
const compile = (triggers: string, body = BODIES.steps) => compileWorkflow(`name: x\ntriggers: ${triggers}\n${body}`);

test.each(Object.entries(BODIES))('a %s takes schedules and webhooks', (format, body) => {
  const { plan, errors, warnings } = compile('[{ cron: "@daily" }, { webhook: { secret: "${env:HOOK}" } }]', body);
  const job = format === 'guide' ? 'one' : null;
  expect([errors, warnings]).toEqual([[], []]);
  expect(plan?.triggers).toEqual([
    { kind: 'cron', cron: '@daily', timezone: 'UTC', input: {}, job, overlap: 'skip', catchUp: 'latest' },
    { kind: 'webhook', variable: 'HOOK', job },
  ]);
});

test('one trigger needs no list, and fixed words may have another case', () => {
  expect(compile('{ cron: "5/15 * * * * *", overlap: Wait }').plan?.triggers).toMatchObject([{ overlap: 'wait' }]);
  expect(compile('').plan).not.toHaveProperty('triggers');
});

test.each([
  ['[{ cron: "* * *" }]', 'bad_cron', 20, 'has 3 fields'],
  ['[{ cron: "0 0 0 1 1 * 2030" }]', 'bad_cron', 20, 'has 7 fields'],
  ['[{ cron: "@reboot" }]', 'bad_cron', 20, 'has one field'],
  ['[{ cron: "0 24 * * *" }]', 'bad_cron', 20, 'bad hour (0-23): 24'],
  ['[{ cron: "9:30 * * * *" }]', 'bad_cron', 20, 'colon'],
  ['[{ cron: "0 0 30 2 *" }]', 'bad_cron', 20, 'never comes'],
  ['[{ cron: "@daily", timezone: Europe/Berln }]', 'bad_timezone', 40, 'Europe/Berlin'],
  ['[{ cron: "@daily", job: one }]', 'invalid_job', 35, 'only a guide has jobs'],
  ['[{ webhook: { secret: hunter2 } }]', 'literal_secret', 33, '${env:NAME}'],
  ['[{ webhook: {} }]', 'missing_key', expect.any(Number), 'secret'],
  ['[{ crno: "@daily" }]', 'bad_trigger', 12, 'either'],
  ['[{ cron: "@daily", webhook: {} }]', 'bad_trigger', 12, 'either'],
  [`[${'{ cron: "@daily" },'.repeat(33)}]`, 'limit_exceeded', 1, 'at most 32'],
])('%s is refused at its place', (triggers, code, column, words) => {
  const { errors } = compile(triggers);
  expect(errors).toMatchObject([{ code, line: 2, column }]);
  expect(`${errors[0]?.message} ${errors[0]?.hint}`).toContain(words);
});

test("a schedule's input must fit the declared inputs, of which scheduled_at is filled in", () => {
  const body = `inputs: { days: { type: integer }, scheduled_at: { type: string } }\n${BODIES.steps}`;
  expect(compile('[{ cron: "@daily", input: { days: 3 } }]', body).errors).toEqual([]);
  expect(compile('[{ cron: "@daily" }]', body).errors).toMatchObject([
    { code: 'invalid_input', line: 2, message: expect.stringContaining('"days" is required') },
  ]);
});

/** The keys after the secret start on line 5, in column 7. */
const webhook = (keys: string, body = BODIES.steps) =>
  compile(`\n  - webhook:\n      secret: \${env:HOOK}\n      ${keys}`, body);
const choose = (body, ...hooks) =>
  chooseWebhook(
    hooks.flatMap((keys) => webhook(keys).plan.triggers),
    body,
    { now: 0, maxSize: 1000 },
  )?.input;

test.each(Object.entries(BODIES))('a webhook of a %s takes "if" and "input", and they are checked', (_, body) => {
  const { plan, errors, warnings } = webhook('if: body.n > 1\n      input: { n: "${{ body.n }}" }', body);
  expect([errors, warnings]).toEqual([[], []]);
  expect(plan?.triggers).toMatchObject([{ condition: 'body.n > 1', input: { n: '${{ body.n }}' } }]);
  expect(webhook('if: bdy.n > 1', body).errors).toMatchObject([{ code: 'unknown_name', line: 5, column: 11 }]);
});

test.each([
  ['if: body.a && headers.b', 'unknown_name', 5, 21, 'body'],
  ['if: "${{ body.a == \\"x\\" && input.b }}"', 'unknown_name', 5, 35, '"input"'],
  ['if: >\n        body.a &&\n        bod.b', 'unknown_name', 7, 9, 'Did you mean "body"'],
  ['if: body.type = 1', 'bad_expression', 5, 21, ''],
  ['if: ""', 'bad_expression', 5, 11, 'empty'],
  ['if:', 'bad_expression', 5, 7, 'empty'],
  ['input: { a: [1, "x ${{ bod.b }}"] }', 'unknown_name', 5, 30, '"bod"'],
  ['input: { a: "${{ body.b" }', 'bad_expression', 5, 20, 'no closing'],
  ['input: { a: $body.b }', 'bad_expression', 5, 19, '${{ body.id }}'],
  ['input: { a: "${env:HOOK}" }', 'bad_expression', 5, 19, 'no references'],
  ['input: [1]', 'invalid_input', 5, 14, 'must be a mapping'],
  ['input: data', 'invalid_input', 5, 14, 'must be a mapping'],
  ['event: paid', 'bad_event', 5, 7, 'takes a "name"'],
  ['event: { name: paid, key: null }', 'bad_event', 5, 7, 'not empty'],
  ['when: body.a', 'unknown_key', 5, 7, 'every delivery'],
  ['input: {}\n    if: body.a', 'unknown_key', 6, 5, 'beside "secret"'],
])("a webhook's %s is refused at its place", (keys, code, line, column, words) => {
  const { errors } = webhook(keys);
  expect(errors).toMatchObject([{ code, line, column }]);
  expect(`${errors[0]?.message} ${errors[0]?.hint}`).toContain(words);
});

test("a webhook's input must fit the declared inputs, as far as that is known before a delivery", () => {
  const body = `inputs: { days: { type: integer } }\n${BODIES.steps}`;
  const messagesOf = (input) => webhook(`input: ${input}`, body).errors.map(({ message }) => message);
  expect(['{ days: "${{ body.n }}" }', '{ days: 3 }', '"${{ body.data }}"'].flatMap(messagesOf)).toEqual([]);
  expect(['{ day: "${{ body.n }}" }', '{ days: "${{ body.n }} days" }'].flatMap(messagesOf)).toEqual([
    expect.stringContaining('"days" is required'),
    expect.stringContaining('must be a whole number'),
  ]);
  expect(webhook('input: { id: body.id }').warnings).toMatchObject([{ hint: expect.stringContaining('${{ }}') }]);
});

test('a delivery gets the input of the first webhook whose "if" holds', () => {
  const hooks = [
    'if: false',
    'if: body.n > 1\n      input: { at: "${{ now }}", cost: "$$${{ body.n }}" }',
    'if: body.n > 0',
  ];
  expect([2, 1, 0].map((n) => choose({ n }, ...hooks))).toEqual([
    { at: expect.stringMatching(/^1970-01-01T00:00:00/), cost: '$2' },
    { n: 1 },
    undefined,
  ]);
});

test.each([
  ['if: body.totl > 1', /"if" failed.*totl/],
  ['if: body.total', /"if" failed.*true or false/],
  ['if: body.list.all(a, body.list.all(b, body.list.all(c, true)))', /too much work/],
  ['input: { a: "${{ body.totl }}" }', /"input" failed.*totl/],
  ['input: "${{ body.total }}"', /must give a mapping/],
  ['input: "${{ null }}"', /must give a mapping/],
])('a delivery fails with %s, and no later webhook takes it', (keys, message) => {
  const body = { total: 5, list: Array.from({ length: 200 }, () => 0) };
  expect(() => choose(body, keys, 'if: true')).toThrow(
    expect.objectContaining({ code: 'expression_error', message: expect.stringMatching(message) }),
  );
});
