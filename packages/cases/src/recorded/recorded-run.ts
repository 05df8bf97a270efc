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
import {
  type CallTarget,
  type EventAddress,
  isJsonObject,
  type Json,
  type JsonObject,
  type Plan,
  type ReconcileRule,
} from '@belay/workflow-model';
import { CallNames } from '../run/call-names.ts';
import type { Visit } from '../run/case-entries.ts';
import { pathOfEvent } from '../run/case-events.ts';
import { asMock } from './as-mock.ts';
import { type Attempt, Transcript } from './transcript.ts';

const LOST: CallOutcome = { kind: 'interrupted', message: 'The worker stopped during the call.' };

/** Replays a journal, and keeps a transcript of it. */
export class RecordedRun {
  readonly plan: Plan;
  readonly transcript = new Transcript();
  readonly tools = new Map<string, CallPolicy>();
  state: RunState;
  /** The rules for reconciling that came from the settings, by tool. */
  readonly rules = new Map<string, ReconcileRule>();
  startedAt = 0;
  /** The run's id as the keys of its probes had it, if it made any. */
  probedRunId: string | undefined;
  /** Who started the run. It is given only where there are policies, which may ask. */
  caller: JsonObject | undefined;
  /** The attempts that a test sends nothing for: denied calls, and the step that holds a run at its start. */
  readonly unmocked = new Set<Attempt>();
  readonly #names = new CallNames();
  /** What each event step waits for, by path. */
  readonly #awaited = new Map<string, EventAddress>();
  readonly #steps = new Map<string, Visit & { readonly target: CallTarget | undefined }>();
  /** The attempt under way at each path, and the attempts by their tickets. */
  readonly #open = new Map<string, Attempt>();
  readonly #tickets = new Map<string, Attempt>();
  /**
   * The paths of the calls that are past their approval, if they have one. `#ungated` has those that failed before it
   * was known whether they have one.
   */
  readonly #pastGate = new Set<string>();
  readonly #ungated = new Set<string>();
  /** By work item, the approvals that left it open. */
  readonly #people = new Map<number, Json[]>();
  /**
   * The paths of the calls that handed a work item to an agent. They are left out of the test, which answers the item
   * directly.
   */
  readonly #handoffs = new Set<string>();

  constructor(plan: Plan, input: JsonObject) {
    this.plan = plan;
    this.state = initialState(input);
  }

  replay(event: RunEvent): void {
    const { state, records, commands } = advance(this.plan, this.state, event);
    const handedTo = event.type === 'item_handed_off' && state.frames.get(event.path)?.handoff?.path;
    if (handedTo) this.#handoffs.add(handedTo);
    // Timers that fire after the run's end is decided change nothing. They are left out, because a test would fire them
    // before its cancel.
    const isIdleTimer =
      this.state.ending && event.type === 'timer_fired' && !(this.state.duties && commands.length > 0);
    if (!isIdleTimer && !this.#isOfHandoff(event)) this.#hear(event, records);
    this.state = state;
    for (const record of records) if (!this.#isOfHandoff(record)) this.#note(record);
    for (const command of commands) this.#watch(command);
  }

  #isOfHandoff(happening: RunEvent | RunRecord): boolean {
    return 'path' in happening && this.#handoffs.has(happening.path);
  }

  #hear(event: RunEvent, records: readonly RunRecord[]): void {
    const { at } = event;
    const { moments } = this.transcript;
    switch (event.type) {
      case 'started':
        this.startedAt = at;
        return;
      case 'continued':
        return void moments.push({ at });
      case 'call_prepared': {
        const target = this.#steps.get(event.path)?.target;
        const open = this.#open.get(event.path);
        this.#pastGate.add(event.path);
        // The run learned only now that the call needs an approval, but a test asks for it before the first attempt.
        // The earlier attempts sent nothing, so they are dropped.
        if (open && this.#ungated.delete(event.path) && event.policy.requiresApproval)
          this.transcript.forgetBefore(open);
        const { denied, approvals } = event.policy;
        if (open && (denied || (target?.kind === 'workflow' && target.start))) this.unmocked.add(open);
        // A policy judges each call by its arguments, so its verdict says nothing about the tool.
        if (denied || approvals?.some(({ policy }) => policy !== undefined)) return;
        if (target && (target.kind === 'tool' || target.kind === 'service' || event.policy.reconciles))
          this.tools.set(targetName(target), event.policy);
        return;
      }
      case 'call_ended':
        // A step's own gate asks even though its server is down. That was no attempt at the call.
        if (
          event.ticket === null &&
          records.some((record) => record.type === 'item_opened' && record.kind === 'approval')
        )
          return;
        // A test needs no consent, so the attempts before and after the wait are written as one.
        if (records.some((record) => record.type === 'item_opened' && record.kind === 'authorization')) {
          const waiting = this.#open.get(event.path);
          if (waiting) waiting.arguments = null;
          return;
        }
        if (event.ticket === null) this.#passGate(event.path, at);
        return this.#hearEnd(event, records);
      case 'remote_ended':
        return this.#end(this.#open.get(event.path), event.outcome, at);
      case 'call_asked': {
        // A mock cannot ask a question while its call stays open. So this is written as two calls: one that ends with
        // the question, and one that follows the answer.
        const asking = this.#open.get(event.path);
        this.#end(asking, { kind: 'question', question: event.question, state: null }, at);
        if (asking) this.#tickets.set(event.ticket, this.#begin(event.path) ?? asking);
        return;
      }
      case 'worker_lost':
        return this.#loseCalls(at, records);
      case 'timer_fired': {
        const child = this.#open.get(event.path);
        if (child?.target.kind === 'workflow' && child.arguments !== null) child.value = { timeout: true };
        // This timer only polls an agent's task. A mock ends once and is never polled, so it is left out.
        else if (child && child.arguments !== null) return;
        return void moments.push({ path: event.path, at });
      }
      case 'item_answered': {
        const { path, item, output, by, approvals } = event;
        const progress = this.state.frames.get(path)?.progress;
        if (progress && 'phase' in progress && progress.phase === 'authorizing')
          return this.#hearDecline(path, records, at);
        const roles = approvals?.find((approval) => approval.by === by)?.roles ?? approvals?.[0]?.roles ?? [];
        const people = [...(this.#people.get(item) ?? []), { by, roles, ...(isJsonObject(output) && output) }];
        if (event.staysOpen) this.#people.set(item, people);
        else if (records.some(({ type }) => type === 'item_closed'))
          this.#answer(path, people.length > 1 ? { people } : output, at, by);
        return;
      }
      case 'rule_read': {
        const target = this.#steps.get(event.path)?.target;
        if (target && event.rule) this.rules.set(targetName(target), event.rule);
        this.probedRunId ??= event.key.split('/')[0];
        return;
      }
      case 'call_posted':
      case 'event_sent':
      case 'event_looked_up':
      case 'thread_looked_up':
      case 'thread_moved':
      case 'thread_left':
      case 'call_held_up':
      case 'item_handed_off':
      case 'remote_waiting':
      case 'cancel_requested':
      case 'upgraded':
      case 'quarantined':
      case 'released':
        return;
    }
  }

  /**
   * For a call that failed before it was known whether it needs an approval. A test reaches the mock only after any
   * approval, so one is written in case the tool is gated.
   */
  #passGate(path: string, at: number): void {
    const attempt = this.#open.get(path);
    if (!attempt || this.#ungated.has(path) || this.#pastGate.has(path)) return;
    this.#ungated.add(path);
    this.transcript.answer(attempt, { approved: true }, { at, forGateOf: targetName(attempt.target) });
  }

  #hearEnd(
    { path, ticket, outcome, at }: Extract<RunEvent, { type: 'call_ended' }>,
    records: readonly RunRecord[],
  ): void {
    const attempt = ticket === null ? this.#open.get(path) : this.#tickets.get(ticket);
    if (attempt?.ended) {
      // A worker that had lost the run has reported late. If the run accepted the report, the call is written as one
      // slow attempt.
      if (this.#open.get(path)?.isStopped) return;
      if (!records.some((record) => 'path' in record && record.path === path)) return;
      this.transcript.reopen(attempt);
      this.#open.set(path, attempt);
    }
    // A test has no list of models, so the attempts that lead down the list are written as one with the last.
    if (outcome.kind === 'not_sent' && outcome.next?.afterMs !== undefined) return;
    this.#end(attempt, outcome, at);
  }

  /** A declined consent is written as a call that was refused. */
  #hearDecline(path: string, records: readonly RunRecord[], at: number): void {
    const end = records.find((record) => record.type === 'step_ended' && record.path === path);
    if (end?.type !== 'step_ended' || !end.error) return;
    this.#passGate(path, at);
    this.#end(this.#open.get(path), { kind: 'refused', code: end.error.code, message: end.error.message }, at);
  }

  #loseCalls(at: number, records: readonly RunRecord[]): void {
    const repeated = new Set(records.flatMap((record) => (record.type === 'step_retrying' ? [record.path] : [])));
    for (const [path, attempt] of this.#open) {
      if (attempt.arguments === null || attempt.target.kind === 'workflow') continue;
      this.#end(attempt, LOST, at);
      // The run repeated the call at once. A test has it as a broken connection, which is repeated after a timer, so
      // the timeline needs an entry for that timer.
      if (repeated.has(path)) this.transcript.moments.push({ path, at });
    }
  }

  #note(record: RunRecord): void {
    if (record.type === 'run_status') return;
    const { id, path } = record;
    if (record.type === 'step_started')
      this.#steps.set(path, { path, name: this.#names.nameOf(id, path), target: record.target });
    const step = this.#steps.get(path);
    if (record.type === 'item_closed' && record.status !== 'completed') this.transcript.hasUnanswered = true;
    if (record.type === 'step_started' && record.event) this.#awaited.set(path, record.event);
    const awaited = this.#awaited.get(path);
    if (step && awaited && record.type === 'step_ended') return this.#noteEvent(step, awaited, record);
    if (step && record.type === 'item_closed' && record.status === 'expired') this.transcript.timeouts.push(step);
    if (!step || record.type !== 'step_ended') return;
    if (step.target?.kind === 'model')
      this.#names.noteTurn(path, asMock({ kind: 'result', value: record.output }, step.target));
    if (record.reused) this.#noteReused(record, step.target);
    this.#open.delete(path);
  }

  /**
   * A reused step made no call and asked nobody. The test is not a retry, so it needs a mock or an answer that gives
   * the same end.
   */
  #noteReused({ path, at, output, error }: Extract<RunRecord, { type: 'step_ended' }>, target?: CallTarget): void {
    if (target) {
      this.#answer(path, { approved: true }, at);
      const outcome: CallOutcome = error ? { kind: 'refused', ...error } : { kind: 'result', value: output };
      return this.#end(this.#open.get(path) ?? this.#begin(path), outcome, at);
    }
    const step = this.#steps.get(path);
    if (error && step) return void this.transcript.timeouts.push(step);
    if (!isJsonObject(output)) return this.#answer(path, output, at);
    const { by, at: signedAt, ...decision } = output;
    const isSigned = typeof by === 'string' && typeof signedAt === 'string' && 'approved' in decision;
    if (isSigned) this.#answer(path, decision, Date.parse(signedAt), by);
    else this.#answer(path, output, at);
  }

  /** The test sends each event at the moment when the run took it, so that the same step takes it. */
  #noteEvent(step: Visit, awaited: EventAddress, end: Extract<RunRecord, { type: 'step_ended' }>): void {
    const { events, moments, timeouts } = this.transcript;
    if (end.error?.code === 'timed_out') timeouts.push(step);
    if (end.eventNumber === undefined) return;
    const number = events.push({ ...awaited, data: end.output, at: end.at });
    moments.push({ path: pathOfEvent(number), at: end.at });
  }

  #watch(given: Command): void {
    const command: Command =
      given.type !== 'post_call'
        ? given
        : given.stop
          ? { type: 'abort_call', path: given.send.path, ...(given.unlessSent && { unlessSent: true }) }
          : given.send;
    if (command.type === 'continue' || (command.type === 'abort_call' && command.unlessSent)) return;
    const { path } = command;
    const open = this.#open.get(path);
    // This only checks a probe's result against the tool's schema, and is no attempt.
    if (command.type === 'prepare_call' && command.typed && 'probe' in command.typed) return;
    if (command.type === 'prepare_call' && !open) this.#begin(path);
    else if (command.type === 'send_call' && open) {
      open.arguments = open.target.kind === 'model' ? {} : command.arguments;
      this.#tickets.set(command.ticket, open);
    } else if ((command.type === 'abort_call' || command.type === 'cancel_remote') && open) open.isStopped = true;
  }

  #begin(path: string): Attempt | undefined {
    const step = this.#steps.get(path);
    if (!step?.target) return undefined;
    const attempt = this.transcript.begin(step, step.target);
    this.#open.set(path, attempt);
    return attempt;
  }

  #end(attempt: Attempt | undefined, outcome: CallOutcome, at: number): void {
    if (!attempt || attempt.isStopped || outcome.kind === 'accepted' || outcome.kind === 'pending') return;
    this.transcript.end(attempt, outcome, at);
    if (this.#open.get(attempt.path) === attempt) this.#open.delete(attempt.path);
  }

  #answer(path: string, value: Json, at: number, by?: string): void {
    const step = this.#steps.get(path);
    this.#pastGate.add(path);
    if (step) this.transcript.answer(step, value, { at, ...(by !== undefined && { by }) });
  }
}
