import type { RunRecord } from '@belay/engine';
import { CRASHES } from './crashes.ts';
import type { Story } from './simulate.ts';
import type { Arrival } from './tool-server.ts';

type Shows = (story: Story) => boolean;

const recorded =
  (matches: (record: RunRecord) => boolean): Shows =>
  ({ journal }) =>
    journal.records.some(matches);

const reached = (status: string) => recorded((record) => record.type === 'run_status' && record.status === status);

/** A call arrived twice, and the journal never learned how the first arrival ended. */
const repeatedInDoubt =
  (matches: (tool: Arrival['tool']) => boolean): Shows =>
  ({ arrivals, journal }) =>
    arrivals.some(
      ({ tool, path, ticket }, place) =>
        matches(tool) &&
        arrivals.findLastIndex((other) => other.path === path) > place &&
        !journal.events.some((event) => event.type === 'call_ended' && event.ticket === ticket),
    );

/** The journal learned how a call ended only through the inbox, from a worker that had lost the run. */
const reportedLate =
  (kind: string): Shows =>
  ({ journal: { events, inbox, inboxConsumed } }) =>
    inbox
      .slice(0, inboxConsumed)
      .some(
        (signal) =>
          signal.type === 'call_ended' &&
          signal.outcome.kind === kind &&
          events.filter((event) => event.type === 'call_ended' && event.ticket === signal.ticket).length === 1,
      );

const EVERY_CRASH = Object.entries(CRASHES).flatMap(([boundary, faults]) =>
  faults.map((fault): [string, Shows] => [
    `a worker that ${fault} ${boundary}`,
    ({ crashes }) => crashes.some((crash) => crash.boundary === boundary && crash.fault === fault),
  ]),
);

/** What the stories must include between them. A promise that was never put to the test proves nothing. */
export const SITUATIONS: Readonly<Record<string, Shows>> = {
  'a completed run': reached('completed'),
  'a failed run': reached('failed'),
  'a cancel with calls in flight': reached('cancelling'),
  'a later visit over a back-edge': recorded((record) => record.type === 'step_started' && record.path.includes('#')),
  'a second round of a loop': recorded((record) => record.type === 'step_started' && record.path.includes('[1]')),
  'an expired item': recorded((record) => record.type === 'item_closed' && record.status === 'expired'),
  'a rejected call': recorded((record) => record.type === 'step_ended' && record.error?.code === 'rejected'),
  'an item settled by a late outcome': recorded(
    (record) => record.type === 'item_closed' && record.status === 'completed' && record.by === null,
  ),
  'a worker lost with calls in flight': ({ journal }) => journal.events.some(({ type }) => type === 'worker_lost'),
  'a snapshot compared with a replay': ({ journal }) => journal.snapshotsLoaded.size > 0,
  'a repeatable call made again': repeatedInDoubt((tool) => tool.repeatable === true),
  'an unsafe call made again': repeatedInDoubt((tool) => !tool.repeatable),
  'a gated call made again': repeatedInDoubt((tool) => tool.gated === true),
  'a call with edited arguments': ({ arrivals }) => arrivals.some((arrival) => 'edited' in arrival.arguments),
  'a late result': reportedLate('result'),
  'a late error': reportedLate('error'),
  'late word of an unsent call': reportedLate('not_sent'),
  'a commit from a worker that has lost the run': ({ journal }) => journal.commitsFenced > 0,
  'a commit sent again after its answer was lost': ({ journal }) => journal.commitsRepeated > 0,
  'a signal that kept the run from parking': ({ journal }) => journal.parksRefused > 0,
  'a paused worker that wakes after another has taken the run': ({ wokeAfterTakeover }) => wokeAfterTakeover,
  ...Object.fromEntries(EVERY_CRASH),
};
