import { expect, test } from 'vitest';
import { compileWorkflow } from './compile-workflow.ts';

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
