import type { LookForEvent, RunRecord, Signal } from '@belay/engine';
import { type EventAddress, isEventFor } from '@belay/workflow-model';
import type { TestCase } from '../file/test-case.ts';
import type { Agenda } from './agenda.ts';
import type { CaseEntries } from './case-entries.ts';

/** What the agenda and a timeline call the sending of a case's event. No step has such a path. */
export const pathOfEvent = (number: number) => `#event${number}`;

/** Stands in for the stored events of a case's run. */
export class CaseEvents {
  /** The event steps that are waiting, by path. */
  readonly waits = new Map<string, EventAddress & { readonly id: string; readonly timesOut: boolean }>();
  readonly #events: TestCase['events'];
  readonly #agenda: Agenda;
  readonly #timeouts: CaseEntries<true>;
  readonly #taken = new Set<number>();

  constructor({ events, now }: TestCase, agenda: Agenda, timeouts: CaseEntries<true>) {
    this.#events = events;
    this.#agenda = agenda;
    this.#timeouts = timeouts;
    for (const { name, key, number, sentAt } of events)
      if (sentAt > now)
        agenda.replies.set(pathOfEvent(number), { at: sentAt, signal: { type: 'event_sent', name, key } });
  }

  /** Whether an event is still to be sent, or the case lets a waiting step time out. */
  get needsTime(): boolean {
    return (
      this.#events.some(({ number }) => !this.#isSent(number)) ||
      [...this.waits.values()].some(({ timesOut }) => timesOut)
    );
  }

  get untaken(): EventAddress[] {
    return this.#events.filter(({ number }) => !this.#taken.has(number));
  }

  look(wait: LookForEvent): Signal {
    const found = this.#events.find(
      (event) => event.number > wait.after && this.#isSent(event.number) && isEventFor(wait, event),
    );
    return { type: 'event_looked_up', path: wait.path, look: wait.look, found: found ?? null };
  }

  note(record: RunRecord): void {
    if (record.type === 'event_awaited') {
      const { id, path, name, key } = record;
      this.waits.set(path, { id, name, key, timesOut: this.#timeouts.take({ path, name: id }) !== undefined });
    } else if (record.type === 'step_ended') {
      this.waits.delete(record.path);
      if (record.eventNumber !== undefined) this.#taken.add(record.eventNumber);
    }
  }

  #isSent(number: number): boolean {
    return !this.#agenda.replies.has(pathOfEvent(number));
  }
}
