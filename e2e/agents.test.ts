import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ADMIN_KEY, startModelMock } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { openSession } from './sockets.ts';
import { eventually, projectForTest, query, stackForFile, startCluster, startEmbedded } from './stack.ts';

const model = await startModelMock();
afterAll(() => model.close());
const settings = { models: model.settings, services: { Till: { mcp_server: 'ledger' } } };
const { api, ledger, project, database } = await stackForFile({ settings });

const PAY = { service: 'Till', method: 'effect', parameters: [{ name: 'label', required: true }, { name: 'hold' }] };

function desk({ agent = {}, step = {}, pay = {} } = {}) {
  return {
    name: 'Desk',
    agents: { clerk: { instructions: 'Be brief.', tools: ['pay'], ...agent } },
    tools: { pay: { ...PAY, ...pay } },
    steps: [{ id: 'ask', type: 'agent', agent_id: 'clerk', prompt: 'Go', output: 'said', ...step }],
  };
}

const pay = (label, more = {}) => ({ name: 'pay', arguments: { label, ...more } });

test('three gated calls in one turn give three items, and the model hears each decision', async () => {
  model.script(({ turn, toolResults }) =>
    turn === 1 ? { toolCalls: [pay('one'), pay('two'), pay('three')] } : toolResults.join('\n'),
  );
  const { id, status } = await api.run(desk({ pay: { requires_approval: true } }));
  const items = await api.items(id);
  expect([status, items.length, ledger.calls('one')]).toEqual(['waiting', 3, []]);
  const answers = {
    one: { approved: true },
    two: { approved: false, comment: 'Not today' },
    three: { approved: true, arguments: { label: 'edited' } },
  };
  for (const item of items) await api.answer(item, answers[item.data.arguments.label]);
  const run = await api.settled(id);
  expect(run.output.said.split('\n')).toEqual([
    expect.stringContaining('one'),
    expect.stringContaining('Not today'),
    expect.stringMatching(/An approver changed the arguments.*edited/),
    expect.stringContaining('edited'),
  ]);
  expect(['one', 'two', 'three', 'edited'].map((label) => ledger.calls(label).length)).toEqual([1, 0, 0, 1]);
  expect(run.usage).toEqual({ input_tokens: 20, output_tokens: 10 });
  expect(run.steps[0]).toMatchObject({ path: 'ask', usage: run.usage });
});

test('a large result is cut for the model and kept whole in the run', async () => {
  model.script(({ turn, tools }) =>
    turn === 1 ? { toolCalls: [{ name: tools[0], arguments: { value: 900_000 } }] } : 'Read.',
  );
  const run = await api.run(desk({ agent: { tools: ['ledger.large'] } }));
  expect(run.steps.find(({ path }) => path === 'ask/tools[0]/call').output).toHaveLength(900_000);
  expect(model.requests[1].toolResults[0].length).toBeLessThan(200_000);
});

test('an agent that never stops calling tools fails at its cap, and its journal grows in line with its turns', async () => {
  const stored = async (turns) => {
    model.script(({ turn }) => ({ text: 'x'.repeat(2000), toolCalls: [pay(`cap ${turns} ${turn}`)] }));
    const run = await api.run(desk({ agent: { max_turns: turns }, step: { stream: false } }));
    expect(run).toMatchObject({ status: 'failed', error: { step: 'ask' } });
    expect([model.requests.length, ledger.calls(`cap ${turns} ${turns}`)]).toEqual([turns, []]);
    const sum = 'SELECT sum(length(events) + length(records))::int AS bytes FROM journal WHERE run_id = $1';
    return (await query(database, sum, run.id))[0].bytes;
  };
  expect((await stored(40)) / (await stored(10))).toBeLessThan(4.5);
});

test('tokens stream ahead of the result, and a cut turn is discarded and taken again', async () => {
  const listening = Promise.withResolvers();
  const heard = Promise.withResolvers();
  model.script(async () => {
    await listening.promise;
    return model.requests.length === 1
      ? { text: 'A first try that breaks off.', hold: heard.promise, cut: 'break' }
      : 'The second try.';
  });
  const { id } = await api.launch(desk());
  const response = await fetch(`${api.url}/runs/${id}/events`, { headers: { authorization: `Bearer ${ADMIN_KEY}` } });
  let stream = '';
  for await (const piece of response.body.pipeThrough(new TextDecoderStream())) {
    stream += piece;
    if (stream.includes('ask/turn')) listening.resolve();
    if (stream.includes('"token"')) heard.resolve();
  }
  const updates = [...stream.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data));
  const shown = updates.map(({ type, text }) => ({ token: text, tokens_discarded: '|' })[type] ?? '').join('');
  expect(shown).toMatch(/^A fi.*\|The second try\.$/);
  expect(await query(database, "SELECT 1 FROM journal WHERE events || records LIKE '%A first try%'")).toEqual([]);
});

test('a listener that comes in the middle of a turn gets all its text, once and after its start', async () => {
  const text = 'One half of the answer, and then the other.';
  const rest = Promise.withResolvers();
  model.script(() => ({ text, hold: rest.promise }));
  const { id } = await api.launch(desk());
  const headers = { authorization: `Bearer ${ADMIN_KEY}` };
  const listen = async (onToken) => {
    const response = await fetch(`${api.url}/runs/${id}/events`, { headers });
    let stream = '';
    for await (const piece of response.body.pipeThrough(new TextDecoderStream())) {
      stream += piece;
      if (stream.includes('"token"')) onToken();
    }
    const updates = [...stream.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data));
    const turn = updates.filter(({ path }) => path?.startsWith('ask/turn'));
    return turn.map((update) => update.text ?? `<${update.type}>`).join('');
  };
  const begun = Promise.withResolvers();
  const heard = await Promise.all([listen(begun.resolve), begun.promise.then(() => listen(rest.resolve))]);
  expect(heard).toEqual([`<step_started>${text}<step_ended>`, `<step_started>${text}<step_ended>`]);
});

test('belay run shows the text as it comes, through a guardrail, a transfer and a handoff', async () => {
  model.script(async ({ instructions }) => {
    if (instructions !== 'Decide.') return { toolCalls: [{ name: 'transfer_to_boss' }] };
    await watching.printed(/answer\/turn/);
    return 'Granted.\nGoodbye.';
  });
  model.moderate((input) => (input === 'Grr' ? ['hate'] : []));
  await project.write('desk.json', {
    name: 'Desk',
    agents: { clerk: { handoffs: ['boss'] }, boss: { instructions: 'Decide.' } },
    steps: [
      { id: 'screen', type: 'guardrail', content: '$input.text', checks: ['moderation'], next: 'ask' },
      { id: 'ask', type: 'agent', agent_id: 'clerk', prompt: '$input.text', next: 'pass' },
      { id: 'pass', type: 'handoff', context: '$input.text', output: 'said' },
    ],
  });
  const run = (text) => project.spawn(['run', 'desk.json', '--input', JSON.stringify({ text })]);
  const watching = run('Please');
  const [polite, rude] = [await watching.finished, await run('Grr').finished];
  expect(JSON.parse(polite.stdout)).toMatchObject({ said: 'Granted.\nGoodbye.', _current_agent: 'boss' });
  expect(polite.stderr).toContain('│ Goodbye.');
  expect(rude).toMatchObject({ code: 1, stderr: expect.stringContaining('hate') });
});

test("a model's signed reasoning goes back to it after kill -9", async () => {
  const own = await projectForTest({ settings });
  const first = await startEmbedded(own.project);
  const reasoning = { reasoning_details: [{ type: 'reasoning.text', text: 'Pay it.', signature: 'c2ln' }] };
  const message = { ...reasoning, tool_calls: [{ function: pay('signed') }] };
  const body = { choices: [{ message, finish_reason: 'tool_calls' }] };
  model.script(() => [{ status: 200, body }, new Promise(() => {}), 'Done.'][model.requests.length - 1]);
  const { id } = await first.api.launch(desk());
  await eventually(() => expect(model.requests).toHaveLength(2));
  await first.worker.process.stop('SIGKILL');

  expect((await (await startEmbedded(own.project)).api.settled(id)).output).toEqual({ said: 'Done.' });
  expect(model.requests[2].body.messages[2]).toMatchObject(reasoning);
});

test('kill -9 between turns repeats no tool and no finished turn', async () => {
  const own = await projectForTest({ settings });
  const first = await startEmbedded(own.project);
  const never = new Promise(() => {});
  model.script(({ turn }) =>
    turn < 3 ? { toolCalls: [pay(`turn ${turn}`)] } : model.requests.length === 3 ? never : 'Done.',
  );
  const { id } = await first.api.launch(desk());
  await eventually(() => expect(model.requests).toHaveLength(3));
  await first.worker.process.stop('SIGKILL');

  const second = await startEmbedded(own.project);
  expect((await second.api.settled(id)).output).toEqual({ said: 'Done.' });
  expect(model.requests.map(({ turn }) => turn)).toEqual([1, 2, 3, 3]);
  expect(own.ledger.calls().map(({ label }) => label)).toEqual(['turn 1', 'turn 2']);
});

test('the shipped example looks around freely, and writes its note once that is approved', async () => {
  const note = { name: 'save_note', arguments: { path: 'plants.md', content: 'Water on Fridays.' } };
  model.script(
    ({ turn }) => [{ toolCalls: [{ name: 'file_tools__list_files' }] }, { toolCalls: [note] }][turn - 1] ?? 'Noted.',
  );
  const example = await readFile(new URL('../examples/agents/workflows/note_taker.yaml', import.meta.url));
  expect((await api.ok('POST', '/workflows', example)).warnings).toEqual([]);
  const { id } = await api.ok('POST', '/runs?wait=50', { workflow_id: 'note_taker' });
  const [item] = await api.items(id);
  await api.answer(item, { approved: true });
  expect((await api.settled(id)).output).toBe('Noted.');
  expect(model.requests[1].toolResults[0]).toContain('"files"');
  expect(await readFile(join(project.dir, 'workspace/plants.md'), 'utf8')).toBe('Water on Fridays.');
});

test('a turn that asks for more than 128 calls fails, and makes none of them', async () => {
  model.script(() => ({ toolCalls: Array.from({ length: 129 }, () => pay('flood')) }));
  expect((await api.run(desk({ step: { stream: false } }))).error).toMatchObject({
    code: 'too_many_calls',
    step: 'ask',
  });
  expect(ledger.calls('flood')).toEqual([]);
});

test("a cluster's sockets get a worker's tokens, and drop those of a turn whose worker died", async () => {
  const own = await projectForTest({ settings, redis: true });
  const { api: gateway, worker } = await startCluster(own.project);
  const listening = Promise.withResolvers();
  model.script(async () => {
    await listening.promise;
    return model.requests.length === 1
      ? { text: 'A first try that never ends.', hold: new Promise(() => {}) }
      : 'Again.';
  });
  const { messages, ended } = await openSession(gateway.url, 'tokens', { workflow: desk() });
  const shown = () => messages.map(({ type, text }) => ({ token: text, tokens_discarded: '|' })[type] ?? '').join('');
  await eventually(() => expect(messages).toContainEqual(expect.objectContaining({ status: 'running' })));
  listening.resolve();
  await eventually(() => expect(shown()).toContain('A fi'));
  await worker.process.stop('SIGKILL');
  await own.project.serve('worker');
  await ended;
  expect(shown()).toMatch(/^A fi.*\|Again\.$/);
});
