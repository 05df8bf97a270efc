import { expect, test } from 'vitest';
import { testWorkflow } from '../src/index.ts';
import { NO_SETTINGS } from './no-settings.ts';

const source = `
name: Team
agents:
  lead: { tools: ["agent:scout", "workflow:publish"] }
  scout: { tools: ["agent:reader"] }
  reader: { tools: [files.read] }
steps: [{ id: work, type: agent, agent_id: lead, prompt: Hi, output: said }]`;
const calls = (name, more = {}) => ({ tool_calls: [{ name, arguments: { message: 'Go' }, ...more }] });
const DONE = { text: 'Done' };

test.each([
  [
    'as a whole',
    { work: [calls('ask_scout'), DONE], 'work.ask_scout': { result: 'Found' } },
    { calls: ['work', 'work.ask_scout', 'work'], arguments: { 'work.ask_scout': { message: 'Go' } } },
  ],
  ['as a failure', { work: [calls('ask_scout'), DONE], 'work.ask_scout': { error: 'No' } }, {}],
  ['as never asked', { work: [calls('ask_scout', { problem: 'No' }), DONE] }, { calls: ['work', 'work'] }],
  [
    'turn by turn, at any depth',
    {
      work: [calls('ask_scout'), DONE],
      'work.ask_scout': [calls('ask_reader'), DONE],
      'work.ask_scout.ask_reader': [calls('files__read'), DONE],
      'work.ask_scout.ask_reader.files__read': { result: 1 },
    },
    { arguments: { 'work.ask_scout.ask_reader.files__read': { message: 'Go' } } },
  ],
  ['by its path', { work: [calls('ask_scout'), DONE], 'work/tools[0]/ask/turn': DONE }, {}],
  [
    'beside a workflow',
    { work: [calls('run_publish'), DONE], 'work.run_publish': { result: 1 } },
    { calls: ['work', 'work.run_publish', 'work'] },
  ],
])('a sub-agent is mocked %s', async (name, mocks, expected) => {
  const cases = [{ name, mocks, expect: { ...expected, output: { said: 'Done' } } }];
  const report = await testWorkflow({ source, cases }, { settings: NO_SETTINGS });
  expect(report.cases).toMatchObject([{ problems: [] }]);
});
