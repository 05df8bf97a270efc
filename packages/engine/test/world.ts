import type { Block, Json, JsonObject, Launch, Plan, ReconcileRule } from '@belay/workflow-model';
import { type Command, type SendCall } from '../src/commands.ts';
import { type CallOutcome, type CallPolicy, type RunEvent, type RunLimits, type Signal } from '../src/events.ts';
import {
  type Advance,
  advance,
  type EarlierStep,
  initialState,
  outstanding,
  type RunState,
  SEMANTICS_VERSION,
} from '../src/index.ts';
import { type RunRecord } from '../src/records.ts';
import { plan as planOf } from './plans.ts';

export const START = Date.UTC(2030, 0, 1);
export const LIMITS: RunLimits = { activations: 100_000, valueBytes: 1e6, runBytes: 1e7, cancelGraceMs: 5000 };

export interface Setting {
  readonly input?: JsonObject;
  readonly earlier?: readonly EarlierStep[];
  readonly launch?: Launch;
  readonly semantics?: number;
  readonly limits?: Partial<RunLimits>;
  /** What the settings say about every call. */
  readonly policy?: CallPolicy;
  /** Commands that the test answers itself. */
  readonly manual?: readonly ('prepare_call' | 'continue')[];
}

export function start(subject: Plan | Block, setting: Setting = {}): World {
  const world = new World('root' in subject ? subject : planOf(subject), setting);
  world.post({
    type: 'started',
    semantics: setting.semantics ?? SEMANTICS_VERSION,
    launch: setting.launch,
    limits: { ...LIMITS, ...setting.limits },
    earlier: setting.earlier,
  });
  return world;
}

/** One run under a test's control. Calls are prepared at once; outcomes, answers and time come only from the test. */
export class World {
  readonly plan: Plan;
  readonly events: RunEvent[] = [];
  readonly commands: Command[] = [];
  readonly records: RunRecord[] = [];
  readonly sent: SendCall[] = [];
  readonly timers = new Map<string, number>();
  readonly #manual: readonly string[];
  readonly #inFlight = new Map<string, SendCall>();
  state: RunState;
  policy: CallPolicy;
  /** The settings' rule for reconciling every call. */
  rule: ReconcileRule | undefined;
  now = START;
  mostCommandsAtOnce = 0;
  #tickets = 0;

  constructor(plan: Plan, { input = {}, policy = {}, manual = [] }: Setting = {}) {
    this.plan = plan;
    this.state = initialState(input);
    this.policy = policy;
    this.#manual = manual;
  }

  get status() {
    return this.state.status;
  }

  get output() {
    return this.state.ending?.output;
  }

  get error() {
    return this.state.ending?.error;
  }

  get inFlight() {
    return [...this.#inFlight.keys()];
  }

  get aborted() {
    return this.commands.flatMap((command) => (command.type === 'abort_call' ? [command.path] : []));
  }

  get openItems() {
    const closed = new Set(this.recorded('item_closed').map(({ item }) => item));
    return this.recorded('item_opened').filter(({ item }) => !closed.has(item));
  }

  get startedPaths() {
    return this.recorded('step_started').map(({ path }) => path);
  }

  recorded<Type extends RunRecord['type']>(type: Type) {
    return this.records.filter((record): record is Extract<RunRecord, { type: Type }> => record.type === type);
  }

  endOf(path: string) {
    return this.recorded('step_ended').find((record) => record.path === path);
  }

  /** Returns what the signal itself caused, without what followed from the world's own replies. */
  post(signal: Signal): Advance {
    const replies: Signal[] = [];
    const first = this.#handle(signal, replies);
    for (const reply of replies) this.#handle(reply, replies);
    return first;
  }

  /** Ends the path's call in flight, or the attempt that the ticket names. */
  endCall(path: string, outcome: CallOutcome, ticket: string | null = this.#flight(path).ticket): Advance {
    if (this.#inFlight.get(path)?.ticket === ticket) this.#inFlight.delete(path);
    return this.post({ type: 'call_ended', path, ticket, outcome });
  }

  finish(path: string, value: Json = null, ticket?: string): Advance {
    return this.endCall(path, { kind: 'result', value }, ticket);
  }

  answer(path: string, output: Json): Advance {
    const open = this.openItems.find((item) => item.path === path);
    if (!open) throw new Error(`No work item is open at ${path}.`);
    return this.post({ type: 'item_answered', path, item: open.item, output, by: 'ada' });
  }

  cancel(): Advance {
    return this.post({ type: 'cancel_requested', by: 'ada' });
  }

  /** Another worker takes the run over, knowing nothing but its state. */
  loseWorker(): void {
    this.#inFlight.clear();
    this.timers.clear();
    const { commands, callsInFlight } = outstanding(this.plan, this.state);
    const replies: Signal[] = callsInFlight ? [{ type: 'worker_lost' }] : [];
    for (const command of commands) this.#obey(command, replies);
    for (const reply of replies) this.post(reply);
  }

  /** Moves the clock on, and fires each timer at its own time. */
  pass(ms: number): void {
    const until = this.now + ms;
    for (;;) {
      const [due] = [...this.timers].filter(([, at]) => at <= until).toSorted(([, a], [, b]) => a - b);
      if (!due) break;
      this.now = Math.max(this.now, due[1]);
      this.timers.delete(due[0]);
      this.post({ type: 'timer_fired', path: due[0] });
    }
    this.now = until;
  }

  #flight(path: string): SendCall {
    const flight = this.#inFlight.get(path);
    if (!flight) throw new Error(`No call is in flight at ${path}.`);
    return flight;
  }

  #handle(signal: Signal, replies: Signal[]): Advance {
    const event = { ...signal, at: this.now };
    const step = advance(this.plan, this.state, event);
    this.state = step.state;
    this.events.push(event);
    this.mostCommandsAtOnce = Math.max(this.mostCommandsAtOnce, step.commands.length);
    for (const record of step.records) this.records.push(record);
    for (const command of step.commands) this.#obey(command, replies);
    return step;
  }

  #obey(command: Command, replies: Signal[]): void {
    this.commands.push(command);
    if (this.#manual.includes(command.type)) return;
    switch (command.type) {
      case 'prepare_call':
        replies.push({ type: 'call_prepared', path: command.path, ticket: `t${++this.#tickets}`, policy: this.policy });
        break;
      case 'read_rule': {
        const { path, origin } = command;
        const key = `${origin?.run ?? 'run'}/${origin?.path ?? path}`;
        replies.push({ type: 'rule_read', path, key, rule: this.rule });
        break;
      }
      case 'send_call':
        this.sent.push(command);
        this.#inFlight.set(command.path, command);
        break;
      case 'set_timer':
        this.timers.set(command.path, command.at);
        break;
      case 'clear_timer':
        this.timers.delete(command.path);
        break;
      case 'continue':
        replies.push({ type: 'continued' });
        break;
      case 'abort_call':
      case 'answer_call':
      case 'look_for_event':
      case 'take_thread':
      case 'leave_thread':
      case 'answer_item':
      case 'post_call':
      case 'cancel_remote':
        // How an aborted call ends, and whether it does, is for the test to say.
        break;
    }
  }
}
