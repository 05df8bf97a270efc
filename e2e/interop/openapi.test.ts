// schemathesis sends what it generates from Belay's own OpenAPI document, and checks each reply against that document.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startModelMock } from '@belay/testkit';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { errorsLoggedBy, INTERNAL_FAULT } from '../internal-faults.ts';
import { startOtherAgent } from '../other-agent.ts';
import { apiAt, chain, mcp, node, stackForFile, steps } from '../stack.ts';
import { here, pythonWith, run } from './software.ts';

const SEED = process.env.SCHEMATHESIS_SEED ?? '1';
const WEBHOOK_SECRET = 'the-secret-of-a-test-webhook';
const CONFIG = `
hooks = ${JSON.stringify(here('python/schemathesis_hooks.py'))}
continue-on-failure = true
max-redirects = 0
request-timeout = 60
suppress-health-check = ["all"]
warnings = false
cache.enabled = false
auth.auto-signup = false
generation = { max-examples = 12, no-shrink = true, database = "none", with-security-parameters = false }

# Ids come from the hooks alone. With ids that it found in replies, it would delete what other operations need.
[phases]
examples.extra-data-sources.responses = false
coverage = { unexpected-methods = [], extra-data-sources.responses = false }
fuzzing.extra-data-sources.responses = false
stateful.enabled = false
`;
const CHECKS =
  'not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance,response_schema_conformance';

const [python, model, agent] = await Promise.all([pythonWith('schemathesis'), startModelMock(), startOtherAgent()]);
afterAll(() => Promise.all([model.close(), agent.close()]));
const { api, project, server } = await stackForFile({
  settings: {
    models: model.settings,
    a2a_agents: { parrot: { url: agent.url } },
    services: {
      Guarded: {
        url: agent.url,
        oauth: { client_id: 'belay', authorization_url: `${agent.url}/auth`, token_url: `${agent.url}/token` },
      },
    },
    allow: { webhook_secrets: ['HOOK'] },
    toolsets: { all: { tools: ['ledger.read', 'workflow:reads'] } },
  },
  env: { HOOK: WEBHOOK_SECRET, BELAY_ENCRYPTION_KEY: 'ab'.repeat(32) },
});

const END = { id: 'done', type: 'end' };
const WORKFLOWS = {
  reads: { ...chain(node('a', 'read')), id: 'reads' },
  asks: steps('asks', mcp('a', 'read'), { id: 'ok', type: 'approval', prompt: 'Go?' }),
  fails: steps('fails', mcp('a', 'read', { fail: 1000 })),
  hooked: { ...steps('hooked', END), triggers: [{ webhook: { secret: '${env:HOOK}' } }] },
  desk: {
    name: 'Desk',
    overview: 'Look first.',
    mcp_tools: ['ledger-read'],
    jobs: { look: { steps: [{ name: 'read', tool: 'ledger-read' }] } },
  },
  talks: steps('talks', { id: 'talk', type: 'a2a', agent: 'parrot', message: 'Hello', thread: '${{ run.id }}' }),
  replaced: steps('replaced', END),
  deleted: steps('deleted', END),
};
const rpc = (method, params = {}) => ({ jsonrpc: '2.0', id: 1, method, params });
const MESSAGES = [
  rpc('tools/list'),
  rpc('tools/call', { name: 'run_reads', arguments: {} }),
  { jsonrpc: '2.0', method: 'notifications/initialized' },
];

/** Opens a stream of HTTP+SSE, which stays open until the test ends, and gives the query for posts to it. */
async function sseSession(path, key) {
  const leave = new AbortController();
  onTestFinished(() => leave.abort());
  const { body } = await fetch(api.url + path, { headers: { authorization: `Bearer ${key}` }, signal: leave.signal });
  const { promise, resolve } = Promise.withResolvers();
  const write = (text) => {
    const [, sessionId] = /sessionId=([\w-]+)/.exec(text) ?? [];
    if (sessionId) resolve({ sessionId });
  };
  body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write }))
    .catch(() => undefined);
  return promise;
}

/** For each operation: real values for its path, and a query and bodies with which it succeeds. */
async function prepareOperations(key) {
  for (const [id, workflow] of Object.entries(WORKFLOWS)) await api.ok('PUT', `/workflows/${id}`, workflow);
  const start = async (workflow_id) => (await api.ok('POST', '/runs?wait=50', { workflow_id })).id;
  const itemOf = async (id) => (await api.items(id))[0].id;
  const [completed, failed, waiting, cancelled, toCancel, toAnswer, toHandOff] = await Promise.all(
    ['reads', 'fails', 'asks', 'asks', 'asks', 'asks', 'asks'].map(start),
  );
  await Promise.all(['talks', 'talks'].map(start));
  const [thread, spareThread] = await api.ok('GET', '/threads');
  const closedItem = await itemOf(cancelled);
  await api.ok('POST', `/runs/${cancelled}/cancel`);
  const firstFile = async (folder) => ({ path: { filename: [(await api.ok('GET', `/workflows/${folder}`))[0].file] } });
  const spareKey = { name: 'spare', scopes: ['read'] };

  const runs = { path: { id: [completed, failed, waiting, cancelled] } };
  const workflows = { path: { id: ['reads', 'asks', 'desk', 'hooked'], revision: [1] } };
  const guide = { path: { id: ['desk', 'desk', 'reads'] } };
  const toolset = { path: { name: ['all'] } };
  const tools = { path: { server: ['ledger', 'file_tools'] } };
  const launches = { bodies: ['reads', 'asks', 'fails'].map((workflow_id) => ({ workflow_id })) };
  return {
    launchRun: launches,
    executeWorkflow: launches,
    getRun: runs,
    listRunSteps: runs,
    getRunWorkflow: runs,
    getRunTest: runs,
    followRun: runs,
    cancelRun: { path: { id: [toCancel, completed, cancelled] } },
    retryRun: { path: { id: [failed, cancelled, completed, waiting] }, bodies: [{}] },
    releaseQuarantine: { bodies: [{ run_ids: [waiting] }, { all: true }] },
    getWorkItem: { path: { id: [await itemOf(waiting), closedItem] } },
    completeWorkItem: { path: { id: [await itemOf(toAnswer), closedItem] }, bodies: [{ output: { approved: true } }] },
    handOffWorkItem: { path: { id: [await itemOf(toHandOff), closedItem] }, bodies: [{ to: 'parrot' }] },
    getThread: { path: { id: [thread.id, thread.name] } },
    deleteThread: { path: { id: [spareThread.id] } },
    getExample: await firstFile('examples'),
    getTemplate: await firstFile('templates'),
    createWorkflow: { bodies: [steps('created', END)] },
    validateWorkflow: { bodies: Object.values(WORKFLOWS) },
    putWorkflow: { path: { id: ['replaced'] }, bodies: [steps('replaced', mcp('a', 'read')), WORKFLOWS.replaced] },
    deleteWorkflow: { path: { id: ['deleted'] } },
    getWorkflow: workflows,
    listRevisions: workflows,
    getRevision: workflows,
    getGuideMarkdown: guide,
    generateWorkflow: { bodies: [{ description: 'Say hello.' }] },
    startChat: { bodies: [{ workflow_id: 'desk' }] },
    fireWebhook: { path: { workflow_id: ['hooked', 'hooked', 'reads'] }, bodies: [{ order: 'A1' }] },
    listTools: tools,
    listToolsByPost: tools,
    createKey: { bodies: [spareKey] },
    revokeKey: { path: { id: [(await api.ok('POST', '/keys', spareKey)).id] } },
    postMcp: { bodies: MESSAGES },
    postMcpSse: { query: await sseSession('/mcp/sse', key), bodies: MESSAGES },
    postGuideMcp: { ...guide, bodies: MESSAGES },
    postGuideMcpSse: { ...guide, query: await sseSession('/mcp/guides/desk/sse', key), bodies: MESSAGES },
    listenToGuideMcp: guide,
    leaveGuideMcp: guide,
    openGuideMcpSse: guide,
    postToolsetMcp: { ...toolset, bodies: MESSAGES },
    postToolsetMcpSse: { ...toolset, query: await sseSession('/mcp/toolsets/all/sse', key), bodies: MESSAGES },
    listenToToolsetMcp: toolset,
    leaveToolsetMcp: toolset,
    openToolsetMcpSse: toolset,
    startLogin: { bodies: [{ server: 'Guarded' }] },
    getLogin: { path: { id: [(await apiAt(api.url, key).ok('POST', '/oauth/logins', { server: 'Guarded' })).id] } },
    logOut: { path: { server: ['Guarded'] }, query: {} },
    checkPolicies: { bodies: [{ tool: 'ledger.read' }] },
  };
}

test('schemathesis reaches every operation, finds no fault, and gets only replies that the document describes', async () => {
  // This is not the first admin key, so it cannot mark a workflow as trusted: no command is run and no host is called.
  const { id: ownKeyId, key } = await api.ok('POST', '/keys', { name: 'schemathesis', scopes: ['admin'] });
  const operations = await prepareOperations(key);
  await project.write('fixtures.json', { operations, ownKeyId, webhookSecret: WEBHOOK_SECRET });
  const config = await project.write('schemathesis.toml', CONFIG);

  // It writes no report and calls nothing but this address. Its environment is bare, so that it finds no proxy.
  const options = ['--seed', SEED, '--checks', CHECKS, '--header', `Authorization: Bearer ${key}`];
  const findings = await run(
    join(python, 'schemathesis'),
    ['--config-file', config, 'run', `${api.url}/docs/openapi.json`, ...options],
    { cwd: project.dir, env: { NO_COLOR: '1', PYTHONHASHSEED: '0' }, timeout: 280_000 },
  ).then(
    () => '',
    ({ message }) => message,
  );
  expect.soft(findings).toBe('');

  const lines = (await readFile(join(project.dir, 'replies.jsonl'), 'utf8')).trim().split('\n');
  const replies = lines.map((line) => JSON.parse(line));
  console.log(`schemathesis sent ${replies.length} requests with the seed ${SEED}`);
  expect
    .soft(replies.filter(({ status, text }) => status >= 500 || INTERNAL_FAULT.test(text)).slice(0, 20))
    .toEqual([]);
  expect.soft(errorsLoggedBy(server)).toEqual([]);

  // An operation is reached once it has given the first status that the document lists for it, or another success.
  const { paths } = await api.ok('GET', '/docs/openapi.json');
  const isReached = ({ operationId, responses }) =>
    replies.some(
      ({ operation, status }) =>
        operation === operationId && (status < 300 || String(status) === Object.keys(responses)[0]),
    );
  const all = Object.values<object>(paths).flatMap((methods) => Object.values(methods));
  expect(all.filter((operation) => !isReached(operation)).map(({ operationId }) => operationId)).toEqual([]);
});
