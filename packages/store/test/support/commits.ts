import { randomUUID } from 'node:crypto';
import type { RunEvent } from '@belay/engine';
import type { Commit, Lease, OpenedItem } from '@belay/runtime';

export const PARK = { kind: 'park', wakeInMs: null } as const;
export const END = { kind: 'end', output: '1', error: 'null' } as const;
export const CANCEL: RunEvent = { type: 'cancel_requested', by: 'test', at: 0 };

export function commit({ runId, namespace, epoch }: Lease, changes: Partial<Commit> = {}): Commit {
  return {
    runId,
    namespace,
    epoch,
    afterSeq: 0,
    entry: { events: '[]', records: '[]', firstStep: 1, lastStep: 1 },
    snapshot: null,
    status: 'running',
    steps: 1,
    inboxConsumed: 0,
    progressed: false,
    opened: [],
    closed: [],
    release: null,
    ...changes,
  };
}

export function openItem(number = 1): OpenedItem {
  return { id: randomUUID(), number, kind: 'input', status: 'open', request: '{}' };
}

export function note(path: string): RunEvent {
  return { type: 'timer_fired', path, at: 0 };
}

/** Matches a batch that records an event of this type. */
export function recording(type: RunEvent['type']) {
  return (commits: readonly Commit[]) => commits.some(({ entry }) => entry?.events.includes(`"type":"${type}"`));
}
