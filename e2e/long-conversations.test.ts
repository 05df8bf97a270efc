import { startModelMock } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { projectForTest, startEmbedded } from './stack.ts';

const model = await startModelMock();
afterAll(() => model.close());

const TURNS = 16;
const workflow = {
  name: 'Reader',
  agents: { reader: { instructions: 'Read.', tools: ['read'], max_turns: TURNS + 1 } },
  tools: { read: { service: 'Shelf', method: 'large', parameters: [{ name: 'label' }, { name: 'value' }] } },
  steps: [{ id: 'ask', type: 'agent', agent_id: 'reader', prompt: 'Go', output: 'said' }],
};

test('a long task is shortened, and a crash repeats no summary', async () => {
  const { project, ledger } = await projectForTest({
    settings: { models: model.settings, services: { Shelf: { mcp_server: 'ledger' } } },
  });
  const [summaries, labels] = [[], []];
  let droppedBeforeSummary = false;
  const afterSummary = Promise.withResolvers();
  let [isHeld, replies] = [false, 0];
  model.script(async ({ messages, tools, prompt, toolResults }) => {
    if (JSON.stringify(messages).length > 6000)
      return { status: 400, body: { error: { message: 'prompt is too long' } } };
    if (tools.length > 0 && summaries.length > 0 && !isHeld) {
      isHeld = true;
      afterSummary.resolve();
      await new Promise(() => {});
    }
    replies++;
    droppedBeforeSummary ||= summaries.length === 0 && toolResults.some((text) => text.includes('dropped'));
    if (tools.length === 0) return `Summary ${summaries.push(prompt)}`;
    if (labels.length === TURNS) return 'Done';
    labels.push(`page ${labels.length}`);
    return { toolCalls: [{ name: 'read', arguments: { label: labels.at(-1), value: '1000' } }] };
  });
  const first = await startEmbedded(project);
  const { id } = await first.api.launch(workflow);
  await afterSummary.promise;
  await first.worker.process.stop('SIGKILL');

  const run = await (await startEmbedded(project)).api.settled(id);

  expect(run).toMatchObject({ output: { said: 'Done' }, usage: { output_tokens: 5 * replies } });
  expect(run.steps.map(({ path }) => path).filter((path) => /(drop|summary)$/.test(path))).toEqual([
    'ask/drop',
    'ask/summary',
  ]);
  expect(droppedBeforeSummary).toBe(true);
  expect(new Set(summaries).size).toBe(summaries.length);
  expect(labels.map((label) => ledger.calls(label).length)).toEqual(labels.map(() => 1));
});
