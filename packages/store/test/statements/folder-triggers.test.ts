import { randomUUID } from 'node:crypto';
import { FOLDER_AUTHOR } from '@belay/runtime';
import { expect, test } from 'vitest';
import { storeForFile } from '../support/test-store.ts';

const db = await storeForFile();
const { schedules, workflows } = db.store;
const [PAST, FUTURE] = [new Date('2020-01-01'), new Date('2100-01-01')];

async function publish(id: string, revision: number, nextFireAt: Date) {
  const workflow = { namespace: 'default', id, revision, planHash: 'plan', filePath: null, triggersStopped: false };
  const facts = { summary: '{}', trusted: true, createdBy: FOLDER_AUTHOR, revives: revision === 1 };
  await workflows.addRevision({ ...workflow, ...facts, schedules: [{ key: 'a', nextFireAt }] });
  return workflow;
}

test('a tick that was read before its triggers stopped does not fire, then or once they are back', async () => {
  const workflow = await publish('stopped', 1, PAST);
  const [tick] = await schedules.due(10);
  const move = () => schedules.move(tick!, { nextFireAt: FUTURE, dueAt: FUTURE });
  expect([await workflows.stopTriggers(workflow), await move(), await schedules.due(10)]).toEqual([true, false, []]);
  expect(await workflows.head(workflow)).toMatchObject({ triggersStopped: true, nextFireAt: null });
  expect([await workflows.restartTriggers(workflow, [{ key: 'a', nextFireAt: FUTURE }]), await move()]).toEqual([
    true,
    false,
  ]);
  expect(await workflows.head(workflow)).toMatchObject({ triggersStopped: false, nextFireAt: FUTURE });
});

test('a new revision starts stopped triggers with no missed tick, and a stop that was decided before it does nothing', async () => {
  const first = await publish('revised', 1, PAST);
  await workflows.stopTriggers(first);
  await publish('revised', 2, FUTURE);
  expect(await workflows.stopTriggers(first)).toBe(false);
  expect(await workflows.head(first)).toMatchObject({ triggersStopped: false, nextFireAt: FUTURE });
});

test("a gateway's files count until its report expires, is withdrawn, or is replaced by a new gateway in its place", async () => {
  const report = async (place: string, id: string, more = {}) => {
    const fields = { gatewayId: randomUUID(), place, isFirst: true, workflowIds: [id], lifeMs: 60_000, ...more };
    return (await workflows.reportFolders(fields)).toSorted();
  };
  const gatewayId = randomUUID();
  await report('one', 'expired', { lifeMs: -1000 });
  await report('two', 'killed');
  expect(await report('three', 'withdrawn', { gatewayId })).toEqual(['killed', 'withdrawn']);
  await workflows.withdrawReport(gatewayId);
  expect(await report('two', 'restarted')).toEqual(['restarted']);
  expect(await report('two', 'alive', { isFirst: false })).toEqual(['alive', 'restarted']);
});
