import { startModelMock } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { eventually, projectForTest, stackForFile } from './stack.ts';

const model = await startModelMock();
afterAll(() => model.close());
const settings = (server) => ({
  models: model.settings,
  mcp_servers: { ledger: { ...server, connection: 'per_run' } },
});
const { api, ledger, project } = await stackForFile({ settings });

const GUIDE = {
  name: 'Desk',
  overview: 'Look before you pay.',
  warnings: ['Never pay twice.'],
  prompt_sections: { core: ['overview'] },
  mcp_tools: ['ledger-read', 'ledger-echo', 'ledger-effect', 'ledger-crash'],
  jobs: {
    look: { steps: ['read', 'echo'].map((tool) => ({ name: tool, tool: `ledger-${tool}` })) },
    pay: { steps: [{ name: 'pay', tool: 'ledger-effect', requires_approval: true, dangerous: true }] },
  },
};
await project.write('desk.json', GUIDE);

const call = (tool, label) => ({ name: `ledger-${tool}`, arguments: { label } });

/** Answers each message with the calls listed under it, and then with "Done". Gives the requests as they come. */
function script(callsByMessage) {
  const requests = [];
  model.script((request) => {
    requests.push(request);
    const { role, content } = request.messages.at(-1);
    const toolCalls = role === 'user' && callsByMessage[content];
    return toolCalls ? { toolCalls } : 'Done';
  });
  return requests;
}

async function pipe(lines, args = ['desk.json'], folder = project) {
  const chat = folder.spawn(['chat', ...args]);
  chat.type(lines);
  chat.endInput();
  const finished = await chat.finished;
  return { ...finished, id: /Chat (\S+) started/.exec(finished.stderr)?.[1] };
}

test('with no server, a chat has the prompt, the tools, the earlier messages and one connection', async () => {
  const alone = await projectForTest({ settings });
  await alone.project.write('desk.json', GUIDE);
  const guidance = { name: 'get_workflow_guidance', arguments: { section_names: ['warnings'] } };
  const requests = script({ one: [call('read', 'a'), guidance], two: [call('echo', 'b')] });
  const { code, stdout, stderr } = await pipe('one\n\ntwo\n', ['desk.json', '--strict'], alone.project);
  expect([code, stdout]).toEqual([0, 'Done\nDone\n']);
  expect(stderr).not.toContain('out of order');

  const last = requests.at(-1);
  expect(last.instructions).toContain('Look before you pay.');
  expect(last.instructions).not.toContain('Never pay twice.');
  expect(last.tools).toEqual([...GUIDE.mcp_tools, 'get_workflow_guidance']);
  expect(last.messages.map(({ role }) => role).join(' ')).toBe(
    'system user assistant tool tool assistant user assistant tool',
  );
  expect(last.toolResults[1]).toContain('Never pay twice.');
  const [first, second] = alone.ledger.calls();
  expect(second.pid).toBe(first.pid);
  expect(() => process.kill(first.pid, 0)).toThrow('ESRCH');
});

test('a call out of order is made with a warning, and under --strict is refused', async () => {
  const expected = /"ledger-echo" is out of order. The guide expects .*ledger-read/;
  const warned = script({ go: [call('echo', 'warned')] });
  expect((await pipe('go\n')).stderr).toMatch(expected);
  expect(JSON.parse(warned.at(-1).toolResults[0])).toEqual({
    warning: expect.stringMatching(expected),
    result: { label: 'warned' },
  });

  await api.ok('POST', '/workflows', GUIDE);
  const refused = script({ go: [call('echo', 'refused'), call('read', 'then'), call('echo', 'in order')] });
  const { id, stderr } = await pipe('go\n', ['desk', '--strict']);
  expect(stderr).toMatch(expected);
  expect(refused.at(-1).toolResults[0]).toMatch(/^Error: .*out of order.*was not made/);
  expect(['refused', 'in order'].map((label) => ledger.calls(label).length)).toEqual([0, 1]);
  const run = await api.settled(id);
  expect(run).toMatchObject({ status: 'completed', workflow_id: 'desk', revision: 1 });
  expect(run.steps.map((step) => step.id).join(' ')).toBe(
    'chat:user chat:assistant chat:order ledger-read ledger-echo chat:assistant chat:user',
  );
  expect(run.steps[3].path).toMatch(/\/ledger-read$/);
});

test('with no terminal a gated call is rejected, and the next line is only a message', async () => {
  const requests = script({ pay: [call('effect', 'piped')] });
  const { code, stderr } = await pipe('pay\nyes\n');
  expect([code, ledger.calls('piped')]).toEqual([0, []]);
  expect(stderr).toContain('ledger-effect (dangerous)');
  expect(requests.at(-1).toolResults).toEqual([expect.stringMatching(/^Error: .*no terminal/)]);
  expect(requests.at(-1).messages.at(-1)).toMatchObject({ role: 'user', content: 'yes' });
});

test("a guide's own gate holds back even a tool that has none", async () => {
  await project.write('gated.json', { ...GUIDE, settings: { requires_approval: true } });
  const requests = script({ go: [call('read', 'held back'), call('read', 'held back')] });
  await pipe('go\n', ['gated.json']);
  expect(requests.at(-1).toolResults.filter((text) => text.includes('no terminal'))).toHaveLength(2);
  expect(ledger.calls('held back')).toEqual([]);
});

test('on a terminal the answer streams, each gated call is asked about, and Ctrl-C closes the connection', async () => {
  const rest = Promise.withResolvers();
  const paying = { text: 'Paying them both now, finally.', hold: rest.promise };
  model.script(({ turn, toolResults }) => {
    if (turn === 1) return { ...paying, toolCalls: [call('effect', 'approved'), call('effect', 'denied')] };
    return turn === 2 ? `Heard: ${toolResults[1]}` : 'Noted';
  });
  const chat = project.spawnOnTerminal(['chat', 'desk.json']);
  await chat.printed(/> /);
  chat.type('pay\n');
  await chat.printed(/Paying/);
  chat.type('yes\n');
  rest.resolve(null);
  await chat.printed(/marked as dangerous.*Approve\?/s);
  expect(ledger.calls('approved')).toEqual([]);
  chat.type('y\n');
  await chat.printed(/"denied"\s.*Approve\?/s);
  chat.type('n\n');
  await chat.printed(/Reason/);
  chat.type('Too much\n');
  await chat.printed(/Heard: .*Too much.*Noted.*> /s);
  expect(['approved', 'denied'].map((label) => ledger.calls(label).length)).toEqual([1, 0]);
  chat.type('\x03');
  expect(await chat.finished).toMatchObject({ code: 1, stdout: expect.stringContaining('was cancelled') });
  await eventually(() => expect(() => process.kill(ledger.calls('approved')[0].pid, 0)).toThrow('ESRCH'));
});

test('an unknown outcome waits for a person, and later calls say that the connection is lost', async () => {
  const requests = script({ go: [call('crash', 'crash'), call('read', 'after the crash')] });
  const { code, id } = await pipe('go\n');
  const [item] = await api.items(id);
  expect([code, item.kind, requests.length]).toEqual([3, 'unknown_outcome', 1]);
  await api.answer(item, { resolution: 'result', result: 'It ran' });
  await api.settled(id);
  expect(requests.at(-1).toolResults).toEqual(['It ran', expect.stringContaining('is lost')]);
  await api.ok('POST', `/runs/${id}/cancel`);
});

test("a provider's error costs one answer, and not the chat", async () => {
  model.script(({ messages }) => (messages.at(-1)?.content === 'bad' ? { status: 400, body: 'No.' } : 'Fine'));
  expect(await pipe('bad\ngood\n')).toMatchObject({ code: 1, stdout: 'Fine\n' });
});

test('the API warns of a missing tool, and refuses a workflow that is no guide', async () => {
  const run = await api.ok('POST', '/chats', { workflow: { name: 'Odd', mcp_tools: ['ledger-reed'] } });
  expect(run.warnings).toMatchObject([{ code: 'unknown_tool', hint: expect.stringContaining('ledger-read') }]);
  await api.ok('POST', `/runs/${run.id}/cancel`);
  const other = await api.send('POST', '/chats', {
    workflow: { id: 's', name: 's', steps: [{ id: 'a', type: 'end' }] },
  });
  expect([other.status, other.body.detail]).toEqual([422, expect.stringContaining('needs a guide')]);
});

test('a piped line that is not UTF-8 is refused, and the next line is sent as it is', async () => {
  const requests = script({});
  const { code, stderr } = await pipe(
    Buffer.concat([Buffer.from('Pay Zoë\n', 'latin1'), Buffer.from('Pay Zoë 5 €\n')]),
  );
  expect(stderr).toContain('The message was not sent. The piped line is not UTF-8.');
  expect([code, ...requests.map(({ messages }) => messages.at(-1).content)]).toEqual([1, 'Pay Zoë 5 €']);
});

test('a chat that outgrows the model is summarised, and a message that can never fit is forgotten', async () => {
  model.script(({ messages, tools }) => {
    if (JSON.stringify(messages.slice(1)).length > 5000) return { status: 413 };
    return tools.length === 0 ? 'They chatted.' : 'Done';
  });
  const lines = `${`${'word '.repeat(150)}\n`.repeat(8)}${'huge '.repeat(2000)}\nlast\n`;
  const { stdout, stderr } = await pipe(lines);
  expect(stdout).toBe('Done\n'.repeat(9));
  expect(stderr).toMatch(/Turns summarised.*✗ The conversation is too long/s);
  expect(model.requests.at(-1).prompt).toContain('They chatted.');
  expect(JSON.stringify(model.requests.at(-1).messages)).not.toContain('huge');
});
