import { deepStrictEqual } from 'node:assert';
import type { CallTarget, Plan } from '@belay/workflow-model';
import { type Command, type SendCall } from '../../src/commands.ts';
import { type CallOutcome, type Signal } from '../../src/events.ts';
import { advance, outstanding, type RunState, SEMANTICS_VERSION, writeSnapshot } from '../../src/index.ts';
import { INTERRUPTED, NOT_SENT, REFUSED } from '../outcomes.ts';
import { LIMITS } from '../world.ts';
import type { Dice } from './dice.ts';
import type { Commit, Journal } from './journal.ts';
import { TOOLS, type ToolServer } from './tool-server.ts';

export interface Surroundings {
  readonly plan: Plan;
  readonly dice: Dice;
  readonly journal: Journal;
  readonly server: ToolServer;
  now: number;
}

/** Holds a run as the real driver does: events are committed in groups, and calls are sent after their commit. */
export class Worker {
  readonly #world: Surroundings;
  readonly #epoch: number;
  readonly #targets = new Map<string, CallTarget>();
  readonly #preparing = new Set<string>();
  readonly #intended = new Map<string, SendCall>();
  readonly #flights = new Map<string, { ticket: string; outcome: CallOutcome; hangs?: true }>();
  readonly #timers = new Map<string, number>();
  #state: RunState;
  /** The same run restored in the other way, which must behave alike from here on. */
  #twin: RunState | undefined;
  #pending: Commit = { events: [], records: [] };
  #inboxConsumed: number;
  #mustContinue = false;
  #tickets = 0;

  constructor(world: Surroundings, epoch: number) {
    const { plan, journal, dice } = world;
    this.#world = world;
    this.#epoch = epoch;
    this.#inboxConsumed = journal.inboxConsumed;
    const [replayed, loaded] = [journal.replay(plan), journal.fromSnapshot(plan)];
    [this.#state, this.#twin] = loaded && dice.chance(0.5) ? [loaded, replayed] : [replayed, loaded];
    const work = outstanding(plan, this.#state);
    if (this.#twin)
      deepStrictEqual(outstanding(plan, this.#twin), work, 'A snapshot and a replay left different work.');
    for (const command of work.commands) this.#obey(command);
    this.#readInbox();
    if (work.callsInFlight) this.#post({ type: 'worker_lost' });
    if (this.#state.status === 'queued')
      this.#post({ type: 'started', semantics: SEMANTICS_VERSION, limits: { ...LIMITS, activations: 40 } });
  }

  get hasUncommitted(): boolean {
    return this.#pending.events.length > 0;
  }

  get hasTwin(): boolean {
    return this.#twin !== undefined;
  }

  /** All that could happen next, apart from a commit and the passing of time. */
  moves(): (() => void)[] {
    const moves = [...this.#preparing].map((path) => () => this.#prepare(path));
    for (const [path, { ticket, outcome, hangs }] of this.#flights) {
      if (!hangs) moves.push(() => this.#land(path, ticket, outcome));
    }
    if (this.#inboxConsumed < this.#world.journal.inbox.length) moves.push(() => this.#readInbox());
    if (this.#mustContinue) moves.push(() => this.#continue());
    return moves;
  }

  fireNextTimer(): boolean {
    const [next] = [...this.#timers].toSorted(([, a], [, b]) => a - b);
    if (!next) return false;
    const [path, at] = next;
    this.#timers.delete(path);
    this.#world.now = Math.max(this.#world.now, at);
    this.#post({ type: 'timer_fired', path });
    return true;
  }

  commit(): void {
    const { journal, dice } = this.#world;
    journal.append(this.#pending, this.#inboxConsumed, dice.chance(0.3) ? writeSnapshot(this.#state) : undefined);
    this.#pending = { events: [], records: [] };
  }

  sendCalls(): void {
    const { server, journal } = this.#world;
    for (const [path, command] of this.#intended) {
      const outcome = server.receive(this.#targets.get(path)!, command, journal.events.length);
      this.#flights.set(path, { ticket: command.ticket, outcome });
    }
    this.#intended.clear();
  }

  /** What it could still report if it has only lost its lease. */
  lastWords(): Signal[] {
    const unsent = [...this.#intended].map(([path, { ticket }]) => ({ path, ticket, outcome: NOT_SENT }));
    const flying = [...this.#flights].map(([path, { ticket, outcome }]) => ({ path, ticket, outcome }));
    return [
      ...this.#pending.events.filter((event) => event.type === 'call_ended' && event.ticket !== null),
      ...[...unsent, ...flying].map((report): Signal => ({ type: 'call_ended', ...report })),
    ];
  }

  #prepare(path: string): void {
    const { dice } = this.#world;
    this.#preparing.delete(path);
    if (dice.chance(0.05)) {
      return this.#post({ type: 'call_ended', path, ticket: null, outcome: dice.pick([NOT_SENT, NOT_SENT, REFUSED]) });
    }
    const { policy = {} } = TOOLS[this.#targets.get(path)!.tool]!;
    this.#post({ type: 'call_prepared', path, ticket: `${this.#epoch}.${++this.#tickets}`, policy });
  }

  #land(path: string, ticket: string, outcome: CallOutcome): void {
    this.#flights.delete(path);
    this.#post({ type: 'call_ended', path, ticket, outcome });
  }

  #continue(): void {
    this.#mustContinue = false;
    this.#post({ type: 'continued' });
  }

  #readInbox(): void {
    const { inbox } = this.#world.journal;
    while (this.#inboxConsumed < inbox.length) this.#post(inbox[this.#inboxConsumed++]!);
  }

  #post(signal: Signal): void {
    const { plan, now } = this.#world;
    const event = { ...signal, at: now };
    const { state, commands, records } = advance(plan, this.#state, event);
    if (this.#twin) {
      const twin = advance(plan, this.#twin, event);
      deepStrictEqual([twin.commands, twin.records], [commands, records], 'A snapshot and a replay parted ways.');
      this.#twin = twin.state;
    }
    this.#state = state;
    this.#pending.events.push(event);
    this.#pending.records.push(...records);
    for (const command of commands) this.#obey(command);
  }

  #obey(command: Command): void {
    switch (command.type) {
      case 'prepare_call':
        this.#targets.set(command.path, command.target);
        this.#preparing.add(command.path);
        break;
      case 'send_call':
        this.#intended.set(command.path, command);
        break;
      case 'abort_call':
        this.#abort(command.path);
        break;
      case 'set_timer':
        this.#timers.set(command.path, command.at);
        break;
      case 'clear_timer':
        this.#timers.delete(command.path);
        break;
      case 'continue':
        this.#mustContinue = true;
        break;
      case 'answer_call':
      case 'answer_item':
      case 'post_call':
      case 'cancel_remote':
        throw new Error(
          `No simulated tool asks a question or starts remote work, yet the engine said ${command.type}.`,
        );
    }
  }

  #abort(path: string): void {
    const [intended, flight] = [this.#intended.get(path), this.#flights.get(path)];
    this.#preparing.delete(path);
    this.#intended.delete(path);
    if (intended) this.#flights.set(path, { ticket: intended.ticket, outcome: NOT_SENT });
    else if (flight)
      this.#flights.set(path, { ...flight, ...this.#world.dice.pick([{}, { outcome: INTERRUPTED }, { hangs: true }]) });
  }
}
