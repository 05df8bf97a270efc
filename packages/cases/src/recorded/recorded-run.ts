import {
  advance,
  type CallOutcome,
  type CallPolicy,
  type Command,
  initialState,
  type RunEvent,
  type RunRecord,
  type RunState,
  targetName,
} from '@belay/engine';
import { type CallTarget, isJsonObject, type Json, type JsonObject, type Plan } from '@belay/workflow-model';
import { CallNames } from '../run/call-names.ts';
import type { Visit } from '../run/supply.ts';
import { asMock } from './as-mock.ts';

interface Moment {
  readonly path?: string;
  readonly at: number;
  readonly by?: string;
}

interface Attempt extends Visit {
  value: JsonObject;
  readonly target: CallTarget;
  /** Null if it was never sent. */
  readonly arguments: JsonObject | null;
  ended?: Moment;
  /** What it does once it has been told to stop cannot change the run. */
  isStopped?: boolean;
}

interface Answer extends Visit {
  readonly value: Json;
  /** Nobody gave it, and a test needs it only if the settings gate this tool. */
  readonly forGateOf?: string;
}

const LOST: CallOutcome = { kind: 'interrupted', message: 'The worker stopped during the call.' };

/** Replays a journal, and notes all that came from outside in the terms of a test file. */
export class RecordedRun {
  readonly plan: Plan;
  readonly attempts: Attempt[] = [];
  readonly timeouts: Visit[] = [];
  readonly tools = new Map<string, CallPolicy>();
  /** In the order in which they happened. */
  readonly moments = new Set<Moment>();
  state: RunState;
  startedAt = 0;
  readonly #answers: Answer[] = [];
  readonly #names = new CallNames();
  readonly #steps = new Map<string, Visit & { readonly target: CallTarget | undefined }>();
  /** The attempt under way at each path, and the attempts by their tickets. */
  readonly #open = new Map<string, Attempt>();
  readonly #tickets = new Map<string, Attempt>();

  constructor(plan: Plan, input: JsonObject) {
    this.plan = plan;
    this.state = initialState(input);
  }

  get answers(): Answer[] {
    return this.#answers.filter(({ forGateOf: tool }) => tool === undefined || this.tools.get(tool)?.requiresApproval);
  }

  replay(event: RunEvent): void {
    const { state, records, commands } = advance(this.plan, this.state, event);
    this.state = state;
    this.#hear(event, records);
    for (const record of records) this.#note(record);
    for (const command of commands) this.#watch(command);
  }

  #hear(event: RunEvent, records: readonly RunRecord[]): void {
    const { at } = event;
    switch (event.type) {
      case 'started':
        this.startedAt = at;
        return;
      case 'continued':
        return void this.moments.add({ at });
      case 'call_prepared': {
        const target = this.#steps.get(event.path)?.target;
        if (target?.kind === 'tool' || target?.kind === 'service') this.tools.set(targetName(target), event.policy);
        return;
      }
      case 'call_ended':
        if (event.ticket === null && event.outcome.kind === 'refused') this.#passGate(event.path, at);
        return this.#end(this.#attemptFor(event.path, event.ticket, event.outcome), event.outcome, at);
      case 'remote_ended':
        return this.#end(this.#open.get(event.path), event.outcome, at);
      case 'call_asked': {
        // A test's tool asks by ending its call, and is then called again.
        const asking = this.#open.get(event.path);
        this.#end(asking, { kind: 'question', question: event.question, state: null }, at);
        if (asking) this.#tickets.set(event.ticket, this.#begin(event.path, null) ?? asking);
        return;
      }
      case 'worker_lost':
        for (const attempt of this.#open.values())
          if (attempt.arguments !== null && attempt.target.kind !== 'workflow') this.#end(attempt, LOST, at);
        return;
      case 'timer_fired': {
        const child = this.#open.get(event.path);
        if (child?.target.kind === 'workflow' && child.arguments !== null) child.value = { timeout: true };
        // A test does not look at an agent's task again and again: its mock ends once.
        else if (child && child.arguments !== null) return;
        return void this.moments.add({ path: event.path, at });
      }
      case 'item_answered':
        if (records.some(({ type }) => type === 'item_closed')) this.#answer(event.path, event.output, at, event.by);
        return;
      case 'call_posted':
      case 'call_held_up':
      case 'item_handed_off':
      case 'remote_waiting':
      case 'cancel_requested':
        return;
    }
  }

  /** A call can be refused before its gate is known. A mock is reached only after the gate. */
  #passGate(path: string, at: number): void {
    const attempt = this.#open.get(path);
    if (!attempt || this.#answers.some((answer) => answer.path === path)) return;
    this.#answers.push({ path, name: attempt.name, value: { approved: true }, forGateOf: targetName(attempt.target) });
    this.moments.add({ path, at });
  }

  /** Only a late result counts once its attempt has been given up. */
  #attemptFor(path: string, ticket: string | null, { kind }: CallOutcome): Attempt | undefined {
    const open = this.#open.get(path);
    if (ticket === null) return open;
    const attempt = this.#tickets.get(ticket);
    return attempt === open || kind === 'result' ? attempt : undefined;
  }

  #note(record: RunRecord): void {
    if (record.type === 'run_status') return;
    const { id, path } = record;
    if (record.type === 'step_started')
      this.#steps.set(path, { path, name: this.#names.nameOf(id, path), target: record.target });
    const step = this.#steps.get(path);
    if (step && record.type === 'item_closed' && record.status === 'expired') this.timeouts.push(step);
    if (!step || record.type !== 'step_ended') return;
    if (step.target?.kind === 'model')
      this.#names.noteTurn(path, asMock({ kind: 'result', value: record.output }, step.target));
    if (record.reused) this.#takeOver(record, step.target);
    this.#open.delete(path);
  }

  /** A retry made no call and asked nobody, but its test has to. */
  #takeOver({ path, at, output, error }: Extract<RunRecord, { type: 'step_ended' }>, target?: CallTarget): void {
    if (target) {
      this.#answer(path, { approved: true }, at);
      const outcome: CallOutcome = error ? { kind: 'refused', ...error } : { kind: 'result', value: output };
      return this.#end(this.#open.get(path) ?? this.#begin(path, null), outcome, at);
    }
    const step = this.#steps.get(path);
    if (error && step) return void this.timeouts.push(step);
    if (!isJsonObject(output)) return this.#answer(path, output, at);
    const { by, at: signedAt, ...decision } = output;
    const isSigned = typeof by === 'string' && typeof signedAt === 'string' && 'approved' in decision;
    if (isSigned) this.#answer(path, decision, Date.parse(signedAt), by);
    else this.#answer(path, output, at);
  }

  #watch(given: Command): void {
    const command: Command =
      given.type !== 'post_call' ? given : given.stop ? { type: 'abort_call', path: given.send.path } : given.send;
    if (command.type === 'continue') return;
    const { path } = command;
    const open = this.#open.get(path);
    if (command.type === 'prepare_call' && !open) this.#begin(path, null);
    else if (command.type === 'send_call' && open) {
      Object.assign(open, { arguments: open.target.kind === 'model' ? {} : command.arguments });
      this.#tickets.set(command.ticket, open);
    } else if ((command.type === 'abort_call' || command.type === 'cancel_remote') && open) open.isStopped = true;
  }

  #begin(path: string, values: JsonObject | null): Attempt | undefined {
    const { name, target } = this.#steps.get(path) ?? {};
    if (name === undefined || target === undefined) return undefined;
    const attempt = { path, name, target, arguments: values, value: { pending: true } };
    this.attempts.push(attempt);
    this.#open.set(path, attempt);
    return attempt;
  }

  #end(attempt: Attempt | undefined, outcome: CallOutcome, at: number): void {
    if (!attempt || attempt.isStopped || outcome.kind === 'accepted' || outcome.kind === 'pending') return;
    const { path, target } = attempt;
    if (attempt.ended) this.moments.delete(attempt.ended);
    attempt.value = asMock(outcome, target);
    attempt.ended = { path, at };
    this.moments.add(attempt.ended);
    if (this.#open.get(path) === attempt) this.#open.delete(path);
  }

  #answer(path: string, value: Json, at: number, by?: string): void {
    const step = this.#steps.get(path);
    if (step) this.#answers.push({ path, name: step.name, value });
    this.moments.add({ path, at, ...(by !== undefined && { by }) });
  }
}
