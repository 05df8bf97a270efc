import { deepStrictEqual } from 'node:assert';
import type { Plan } from '@belay/workflow-model';
import { type RunEvent, type Signal } from '../../src/events.ts';
import { advance, initialState, type RunState, readSnapshot } from '../../src/index.ts';
import { type RunRecord } from '../../src/records.ts';

export interface Commit {
  readonly events: RunEvent[];
  readonly records: RunRecord[];
}

/** All that outlives a worker. */
export class Journal {
  readonly events: RunEvent[] = [];
  readonly records: RunRecord[] = [];
  readonly inbox: Signal[] = [];
  readonly openItems = new Map<number, Extract<RunRecord, { type: 'item_opened' }>>();
  inboxConsumed = 0;
  #snapshot: { text: string; events: number } | undefined;

  append({ events, records }: Commit, inboxConsumed: number, snapshot?: string): void {
    this.events.push(...JSON.parse(JSON.stringify(events)));
    this.records.push(...records);
    this.inboxConsumed = inboxConsumed;
    if (snapshot) this.#snapshot = { text: snapshot, events: this.events.length };
    for (const record of records) {
      if (record.type === 'item_opened') this.openItems.set(record.item, record);
      if (record.type === 'item_closed') this.openItems.delete(record.item);
    }
  }

  /** Also checks that a replay tells the history that was stored. */
  replay(plan: Plan): RunState {
    const { state, records } = apply(plan, initialState({}), this.events);
    deepStrictEqual(records, this.records, 'A replay told another history.');
    return state;
  }

  fromSnapshot(plan: Plan): RunState | undefined {
    const snapshot = this.#snapshot;
    return snapshot && apply(plan, readSnapshot(snapshot.text), this.events.slice(snapshot.events)).state;
  }
}

function apply(plan: Plan, from: RunState, events: RunEvent[]) {
  let state = from;
  const records = events.flatMap((event) => {
    const step = advance(plan, state, event);
    state = step.state;
    return step.records;
  });
  return { state, records };
}
