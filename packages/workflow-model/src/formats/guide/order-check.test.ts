import { expect, test } from 'vitest';
import { checkOrder, START_OF_ORDER } from './order-check.ts';
import { readGuide } from './read-guide.ts';

const { guide } = readGuide(`
name: G
jobs:
  think: { steps: [{ action: evaluate }] }
  build:
    needs: think
    steps: [{ tool: load }, { action: confirm }, { tool: start }, { tool: poll, loop: { until: done } }, { tool: read }]
  inspect: { steps: [{ tool: load }, { tool: info }] }
  ship: { needs: build, steps: [{ tool: ship }] }`);

/** Makes the calls, and lists each one that is out of order with what was expected instead. */
function complaints(calls: string): string[] {
  let state = START_OF_ORDER;
  return calls.split(' ').flatMap((tool) => {
    const verdict = checkOrder(guide, JSON.parse(JSON.stringify(state)), tool);
    if (!verdict.inOrder) return [`${tool}: ${verdict.expected.join(' ')}`];
    state = verdict.state;
    return [];
  });
}

test.each([
  ['load start poll poll poll read ship', []],
  ['help load help info', []],
  ['load info start load start', []],
  ['start', ['start: load']],
  ['ship', ['ship: load']],
  ['load poll start poll', ['poll: start']],
  ['load start start', ['start: poll']],
  ['load start poll ship', ['ship: read']],
  ['load info info', ['info: start load']],
])('%s gives %j', (calls, expected) => expect(complaints(calls)).toEqual(expected));

test('the message names the expected tool', () => {
  expect(checkOrder(guide, START_OF_ORDER, 'read')).toMatchObject({
    message: '"read" is out of order. The guide expects load next.',
  });
});

test('the state does not grow with the conversation', () => {
  let state = START_OF_ORDER;
  for (let call = 0; call < 100; call++) state = checkOrder(guide, state, 'load').state;
  expect(state.under_way).toHaveLength(2);
});
