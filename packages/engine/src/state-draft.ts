import type { Block, CallTarget, EventAddress, Json, Plan } from '@belay/workflow-model';
import type { Command } from './commands.ts';
import type { Usage } from './events.ts';
import { blockOf } from './plan-index.ts';
import { type Denial, type ItemEnd, type ItemRequest, type RunRecord, type StepChange } from './records.ts';
import { totalUsage } from './spending.ts';
import type { Frame, RunState } from './state.ts';

const MOST_WARNINGS = 10;

/** The next state while one event is handled, with the commands and records that it has caused so far. */
export class StateDraft {
  readonly plan: Plan;
  readonly now: number;
  readonly state: { -readonly [Field in keyof RunState]: RunState[Field] };
  readonly commands: Command[] = [];
  readonly records: RunRecord[] = [];
  denials: Denial[] | undefined;
  /** Those not yet recorded, by the path of their step. */
  #warnings: Map<string, Set<string>> | undefined;

  constructor(plan: Plan, state: RunState, now: number) {
    this.plan = plan;
    this.state = { ...state };
    this.now = now;
  }

  blockOf(frame: Frame): Block {
    return blockOf(this.plan, frame);
  }

  parentOf(frame: Frame): Frame | undefined {
    return frame.parent === null ? undefined : this.state.frames.get(frame.parent);
  }

  /** The frame, its parent, and so on up to the root. */
  *selfAndAncestors(frame: Frame): Generator<Frame> {
    for (let at = this.state.frames.get(frame.path); at; at = this.parentOf(at)) yield at;
  }

  /** Tokens count for the call, for each step around it, and for the run. */
  addUsage(frame: Frame, used: Usage): void {
    for (const holder of this.selfAndAncestors(frame)) this.update(holder, { usage: totalUsage(holder.usage, used) });
    this.state.usage = totalUsage(this.state.usage, used);
  }

  /**
   * Changes the frame as it is in the state, which may be newer than the `frame` argument. A change of `wakeAt` also
   * issues the command that sets or clears its timer.
   */
  update(frame: Frame, changes: Partial<Frame>): void {
    const before = this.#stored(frame);
    this.#replace(before, { ...before, ...changes });
  }

  remove(frame: Frame): void {
    this.#replace(this.#stored(frame), undefined);
  }

  /** Puts the frame in the run's history, if its block is shown and it is not there yet. */
  begin(frame: Frame, input: Json, target?: CallTarget, event?: EventAddress): void {
    if (this.blockOf(frame).step === undefined || this.#stored(frame).step !== undefined) return;
    this.update(frame, { step: ++this.state.steps });
    this.record(frame, { type: 'step_started', input, ...(target && { target }), ...(event && { event }) });
  }

  record(frame: Frame, change: StepChange): void {
    const { step, path } = this.#stored(frame);
    const id = this.blockOf(frame).step;
    if (step !== undefined && id !== undefined) this.records.push({ at: this.now, step, id, path, ...change });
  }

  /** Notes a denial under the nearest step that the history shows. */
  noteDenial(frame: Frame, denial: Omit<Denial, 'step' | 'path'>): void {
    const step = [...this.selfAndAncestors(frame)].map((holder) => this.blockOf(holder).step).find(Boolean) ?? null;
    this.denials ??= [];
    this.denials.push({ ...denial, step, path: frame.path });
  }

  /** Notes a warning for the nearest step that the history shows. A step's input is worked out before it is shown. */
  warn(frame: Frame, message: string): void {
    const shown = [...this.selfAndAncestors(frame)].find((holder) => this.blockOf(holder).step !== undefined);
    if (!shown) return;
    this.#warnings ??= new Map();
    const messages = this.#warnings.get(shown.path) ?? new Set();
    if (messages.size < MOST_WARNINGS) this.#warnings.set(shown.path, messages.add(message));
  }

  /** Records the noted warnings of each step as one, since a step shows only its latest. */
  recordWarnings(): void {
    if (!this.#warnings) return;
    for (const [path, messages] of this.#warnings) {
      const frame = this.state.frames.get(path);
      if (frame?.step === undefined) continue;
      this.record(frame, { type: 'step_warned', message: [...messages].join(' '), isAboutResult: true });
      this.#warnings.delete(path);
    }
  }

  openItem(frame: Frame, request: ItemRequest, changes: Partial<Frame>): void {
    const item = ++this.state.items;
    this.update(frame, { ...changes, item, working: false });
    this.record(frame, { type: 'item_opened', item, ...request });
  }

  closeItem(frame: Frame, status: ItemEnd, by: string | null = null): void {
    const { item } = this.#stored(frame);
    if (item === undefined) return;
    this.update(frame, { item: undefined });
    this.record(frame, { type: 'item_closed', item, status, by });
  }

  /** Records that a call is going over the run's own connection to a server, which may now hold state for the run. */
  noteConnectionOpened(server: string | undefined): void {
    if (server !== undefined && !this.state.connections.has(server))
      this.state.connections = this.state.connections.set(server, 'opened');
  }

  /**
   * Records that a retry reused a call which an earlier run made over its own connection to a server. Whatever that
   * call set up, such as an open page, went with the earlier connection, and a new connection will not have it.
   */
  noteCallReused(server: string | undefined): void {
    if (server !== undefined) this.state.connections = this.state.connections.set(server, 'inherited');
  }

  #stored(frame: Frame): Frame {
    return this.state.frames.get(frame.path) ?? frame;
  }

  #replace(before: Frame, after: Frame | undefined): void {
    const { state } = this;
    const { path } = before;
    state.frames = after ? state.frames.set(path, after) : state.frames.delete(path);
    state.working += Number(after?.working === true) - Number(before.working === true);
    if (after?.wakeAt === before.wakeAt) return;
    this.commands.push(
      after?.wakeAt === undefined
        ? { type: 'clear_timer', path }
        : { type: 'set_timer', path, at: after.wakeAt, item: after.item },
    );
  }
}
