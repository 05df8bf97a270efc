import { ADMIN_KEY } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { runConformance } from './conformance.ts';
import { NEWEST, REFUND, startProxy } from './mcp-clients.ts';
import { stackForFile } from './stack.ts';

const OLDER = '2025-11-25';

const { api } = await stackForFile();
await api.ok('POST', '/workflows', REFUND);
await api.ok('POST', '/workflows', { name: 'Chores', description: 'A guide, and so a prompt.' });
// The suite sends no credentials.
const proxy = await startProxy([api.url], { authorization: `Bearer ${ADMIN_KEY}` });
afterAll(proxy.close);

/**
 * The server scenarios that need no fixture tools, prompts or resources. Left out too are those of logging, completion
 * and resource subscriptions, which Belay does not declare.
 */
const SCENARIOS = {
  [OLDER]: [
    'server-initialize',
    'server-session-lifecycle',
    'ping',
    'tools-list',
    'resources-list',
    'prompts-list',
    'server-sse-multiple-streams',
    'dns-rebinding-protection',
  ],
  [NEWEST]: [
    'server-stateless',
    'tools-list',
    'resources-list',
    'prompts-list',
    'sep-2164-resource-not-found',
    'server-sse-multiple-streams',
    'dns-rebinding-protection',
    'caching',
    'http-header-validation',
    'input-required-result-unsupported-methods',
  ],
};

/** By scenario, each check that fails or warns, and why. One that passes again fails the test too. */
const EXPECTED_FAILURES = {
  'server-stateless': {
    'sep-2575-server-rejects-undeclared-capability':
      'It calls a fixture tool that needs sampling. No tool here needs a capability.',
    'sep-2575-missing-capability-http-400': 'It needs the same fixture tool.',
    'sep-2575-server-sends-tools-list-changed-on-subscription':
      'It calls a fixture tool to change the list. mcp-transports.test.ts publishes a workflow instead.',
    'sep-2575-server-sends-prompts-list-changed-on-subscription': 'It calls a fixture tool to change the list.',
  },
};

const runSuite = (revision) => runConformance(`${proxy.url}/mcp`, revision);
const suites = { [OLDER]: runSuite(OLDER), [NEWEST]: runSuite(NEWEST) };
const runs = Object.entries(SCENARIOS).flatMap(([revision, names]) => names.map((name) => [name, revision]));

test.each(runs)('the conformance scenario %s passes in %s', async (scenario, revision) => {
  const checks = await (await suites[revision]).checksOf(scenario);
  const failed = checks.filter(({ status }) => status === 'FAILURE' || status === 'WARNING');
  const expected = Object.keys(EXPECTED_FAILURES[scenario] ?? {});
  expect(new Set(failed.map(({ id }) => id)), JSON.stringify(failed, null, 2)).toEqual(new Set(expected));
  expect(checks.map(({ status }) => status)).toContain('SUCCESS');
});
