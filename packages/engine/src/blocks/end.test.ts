import { expect, test } from 'vitest';
import { input, text, variable } from '../../test/expressions.ts';
import { INTERRUPTED } from '../../test/outcomes.ts';
import { call, each, end, fail, flow, graph, wait } from '../../test/plans.ts';
import { start } from '../../test/world.ts';

test('a value completes the whole run from any depth', () => {
  const run = start(flow('', [each('loop', [7, 8], flow('', [end('stop', variable('item'))])), call('never')]));
  expect([run.status, run.output, run.startedPaths]).toEqual(['completed', 7, ['loop[0]/stop']]);
});

test('what is under way in other branches is cancelled', () => {
  const run = start(graph('', [call('slow'), wait('ask', { item: 'input' }), call('fast'), [end('stop', 1), 'fast']]));
  run.finish('fast');
  expect([run.status, run.aborted, run.openItems]).toEqual(['running', ['slow'], []]);
  run.endCall('slow', INTERRUPTED);
  expect([run.status, run.output]).toEqual(['completed', 1]);
});

test('a failure carries its code and message', () => {
  const run = start(fail('stop', 'no_stock', text('No ', input('what'))), { input: { what: 'rope' } });
  expect(run.error).toEqual({ code: 'no_stock', message: 'No rope', step: 'stop' });
});
