import { deepStrictEqual, ok } from 'node:assert';
import { advance, hasEnded, initialState, outstanding, type RunEvent, readSnapshot } from '@belay/engine';
import { isJsonObject, type JsonObject, jsonEquals } from '@belay/workflow-model';
import type { Journal } from './memory-store.ts';
import type { Story } from './simulate.ts';
import type { Arrival } from './tool-server.ts';

/** Throws at the first broken promise. Calls are counted at the tool server, never taken from the worker's word. */
export function checkPromises(story: Story): void {
  const { journal, arrivals } = story;
  const latest = new Map<string, Arrival>();
  for (const arrival of arrivals) {
    const known = journal.events.slice(0, arrival.committed);
    const previous = latest.get(arrival.path);
    checkIntentAndLease(arrival, known);
    checkNoResultYet(arrival, known);
    if (previous && !arrival.tool.repeatable) checkRepeatWasAllowed(previous, known.slice(previous.committed));
    if (arrival.tool.gated) checkApproved(arrival, known, journal);
    latest.set(arrival.path, arrival);
  }
  checkJournal(story);
}

/** The promises that hold whatever the tools are. */
export function checkJournal(story: Story): void {
  deepStrictEqual(story.errorsLogged, [], 'A worker logged an error.');
  checkEverythingEndsOnce(story.journal);
  checkNothingWasDropped(story);
  checkReplay(story);
  ok(story.driversLeft === 0, 'A worker still drives the run after its end.');
}

function checkIntentAndLease({ path, ticket, hadLease }: Arrival, known: RunEvent[]): void {
  const intended = known.some((event) => event.type === 'call_prepared' && event.ticket === ticket);
  ok(intended, `${path} was sent before its intent was committed.`);
  ok(hadLease, `${path} was sent by a worker that had lost the run.`);
}

/** A worker that lives must pass on every outcome that it hears: to the journal, or else to the inbox. */
function checkNothingWasDropped({ journal, heardBySurvivors }: Story): void {
  const passedOn = new Set(
    [...journal.events, ...journal.inbox, ...journal.refusedSignals].map(
      (event) => event.type === 'call_ended' && event.ticket,
    ),
  );
  const lastEventAt = journal.events.at(-1)!.at;
  for (const { path, ticket, at } of heardBySurvivors)
    ok(passedOn.has(ticket) || at >= lastEventAt, `A worker heard how ${path} ended, and told nobody.`);
}

/**
 * Replays the journal from its start, which must give the history that was stored. Each snapshot that a worker loaded
 * is replayed alongside, and must behave alike from there on.
 */
function checkReplay({ plan, journal: { events, records, snapshotsLoaded } }: Story): void {
  let state = initialState({});
  const twins: (typeof state)[] = [];
  const replayed = events.flatMap((event, place) => {
    const snapshot = snapshotsLoaded.get(place);
    if (snapshot) {
      const twin = readSnapshot(snapshot);
      deepStrictEqual(
        outstanding(plan, twin),
        outstanding(plan, state),
        'A snapshot and a replay left different work.',
      );
      twins.push(twin);
    }
    const step = advance(plan, state, event);
    state = step.state;
    for (const [index, twin] of twins.entries()) {
      const other = advance(plan, twin, event);
      deepStrictEqual(
        [other.commands, other.records],
        [step.commands, step.records],
        'A snapshot and a replay parted ways.',
      );
      twins[index] = other.state;
    }
    return step.records;
  });
  deepStrictEqual(JSON.parse(JSON.stringify(replayed)), records, 'A replay told another history.');
}

function checkEverythingEndsOnce({ records }: Journal): void {
  const finals = records.filter((record) => record.type === 'run_status' && hasEnded(record.status));
  deepStrictEqual(finals, [records.at(-1)], 'The run did not end exactly once, and last.');
  const paths = records.flatMap((record) => (record.type === 'step_started' ? [record.path] : []));
  ok(new Set(paths).size === paths.length, 'Two steps had the same path.');
  const open = new Set<string>();
  for (const record of records) {
    if (record.type === 'step_started') open.add(`step ${record.step}`);
    if (record.type === 'item_opened') open.add(`item ${record.item}`);
    if (record.type === 'step_ended')
      ok(open.delete(`step ${record.step}`), `${record.path} ended but was not running.`);
    if (record.type === 'item_closed') ok(open.delete(`item ${record.item}`), `${record.path} closed no open item.`);
  }
  deepStrictEqual([...open], [], 'The run left steps or items open.');
}

function checkNoResultYet({ path }: Arrival, known: RunEvent[]): void {
  const done = known.some(
    (event) => event.type === 'call_ended' && event.path === path && event.outcome.kind === 'result',
  );
  ok(!done, `${path} was called after its result was committed.`);
}

function checkRepeatWasAllowed({ path, ticket }: Arrival, since: RunEvent[]): void {
  const failed = since.some(
    (event) => event.type === 'call_ended' && event.ticket === ticket && event.outcome.kind === 'error',
  );
  const decided = answersAt(path, since).some(({ answer }) => answer.resolution === 'retry');
  ok(failed || decided, `${path} was repeated after an unknown outcome, and nobody chose to retry it.`);
}

function checkApproved({ path, arguments: sent }: Arrival, known: RunEvent[], { records }: Journal): void {
  const approved = answersAt(path, known).some(({ item, answer }) => {
    const opened = records.filter((record) => record.type === 'item_opened').find((record) => record.item === item);
    const shown = isJsonObject(opened?.data) ? opened.data.arguments : undefined;
    return answer.approved === true && jsonEquals(answer.arguments ?? shown, sent);
  });
  ok(approved, `${path} was called without an approval of its arguments.`);
}

function answersAt(path: string, events: RunEvent[]): { item: number; answer: JsonObject }[] {
  return events.flatMap((event) =>
    event.type === 'item_answered' && event.path === path && isJsonObject(event.output)
      ? [{ item: event.item, answer: event.output }]
      : [],
  );
}
