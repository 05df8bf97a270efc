import {
  advance,
  type CallOutcome,
  type Command,
  hasEnded,
  initialState,
  type Policies,
  type PrepareCall,
  policiesOf,
  type RunRecord,
  type RunState,
  refuseOverBudget,
  SEMANTICS_VERSION,
  type Signal,
  type Verdict,
} from '@belay/engine';
import { type Json, type Plan, schemaProblems } from '@belay/workflow-model';
import type { Lock } from '@belay/workflow-model/lock';
import type { TestCase } from '../file/test-case.ts';
import { Agenda } from './agenda.ts';
import { CaseApproval, enoughApprovals } from './case-approval.ts';
import { CaseEntries, type Visit } from './case-entries.ts';
import { CaseEvents } from './case-events.ts';
import { CaseFailure } from './case-failure.ts';
import { CaseThreads } from './case-threads.ts';
import { KnownTools } from './known-tools.ts';
import { MockedCalls } from './mocked-calls.ts';
import type { CaseSettings } from './settings.ts';

/** Retries and answers can repeat without starting a new activation, so a case also has a limit on events. */
const EVENTS_PER_ACTIVATION = 4;
/** The last moment that a `Date` holds, less room for any delay. */
const END_OF_TIME = Date.UTC(200_000, 0);

const CHILD_CANCELLED = { kind: 'refused', code: 'child_cancelled', message: 'The child run was cancelled.' } as const;

interface OpenItem extends Visit {
  readonly prompt: string;
  readonly timesOut: boolean;
}

/** One case's run on the engine, an event at a time. Nothing takes time unless the case or the workflow says so. */
export class CaseRun {
  readonly calls: MockedCalls;
  readonly answers: CaseEntries<Json>;
  readonly timeouts: CaseEntries<true>;
  readonly events: CaseEvents;
  readonly threads: CaseThreads;
  /** The ids of the steps that were undone, in order. */
  readonly undone: string[] = [];
  readonly reached = new Set<string>();
  readonly openItems = new Map<string, OpenItem>();
  state: RunState;
  readonly #plan: Plan;
  readonly #case: TestCase;
  readonly #agenda: Agenda;
  readonly #policies: Policies | undefined;
  readonly #tools: KnownTools;
  /**
   * Events that come before anything on the agenda. A set serves as the queue, because its first entry is cheap to
   * remove.
   */
  readonly #atOnce = new Set<Signal>();
  /** By path, the open approvals that several people answer. */
  readonly #approvals = new Map<string, { item: number; people: CaseApproval; visit: Visit }>();
  #now: number;
  #eventsLeft: number;

  constructor(plan: Plan, testCase: TestCase, settings: CaseSettings, lock?: Lock) {
    const { job, judge = settings.guides.judge, tools, mocks } = testCase;
    const { activations, resultBytes: valueBytes, runBytes } = settings.limits;
    this.#plan = plan;
    this.#case = testCase;
    this.#tools = new KnownTools(tools, settings, lock);
    this.#agenda = new Agenda(testCase.timeline);
    this.#now = testCase.now;
    this.#eventsLeft = 100 + activations * EVENTS_PER_ACTIVATION;
    this.calls = new MockedCalls(mocks, this.#tools, settings.limits, this.#agenda);
    this.answers = new CaseEntries(testCase.answers);
    this.timeouts = new CaseEntries(testCase.timeouts);
    this.events = new CaseEvents(testCase, this.#agenda, this.timeouts);
    this.threads = new CaseThreads(testCase);
    this.state = initialState(testCase.input);
    const limits = { activations, valueBytes, runBytes, cancelGraceMs: 0 };
    const run = {
      id: testCase.runId,
      workflow_id: plan.id,
      started_by: testCase.caller.name,
      context_id: testCase.contextId,
    };
    this.#policies = policiesOf(settings);
    const { denied, approvals } = this.#judge({
      path: '',
      target: { kind: 'workflow', workflow: plan.id },
      arguments: testCase.input,
    });
    const held = (denied ?? approvals) && ({ isHeld: true } as const);
    this.#atOnce.add({ type: 'started', semantics: SEMANTICS_VERSION, limits, launch: { job, judge, run }, ...held });
  }

  #judge({ path, target, arguments: given, origin, isResumed, typed }: Omit<PrepareCall, 'type'>): Verdict {
    if (!this.#policies || isResumed || (typed && 'result' in typed)) return {};
    const { caller, runId } = this.#case;
    return this.#policies.judge({
      target,
      arguments: given,
      callers: [caller],
      namespace: caller.namespace,
      plan: this.#plan,
      idempotencyKey: `${runId}/${origin?.path ?? path}`,
      schema: target.kind === 'tool' ? this.#tools.inputSchema(target.server, target.tool) : undefined,
    });
  }

  /** False once the run has ended, or nothing more will happen to it. */
  step(): boolean {
    const signal = hasEnded(this.state.status) ? undefined : this.#next();
    if (!signal) return false;
    if (this.#eventsLeft-- === 0 || this.#now > END_OF_TIME)
      throw new CaseFailure([], 'The run does not end. Look for a retry or an answer that repeats for ever.');
    const { state, records, commands } = advance(this.#plan, this.state, { ...signal, at: this.#now });
    this.state = state;
    for (const record of records) this.#note(record);
    for (const command of commands) this.#obey(command);
    return true;
  }

  get #requester(): string | undefined {
    return this.state.launch?.run?.started_by;
  }

  #next(): Signal | undefined {
    for (const signal of this.#atOnce) {
      this.#atOnce.delete(signal);
      if (signal.type === 'continued') this.#now = this.#agenda.takePause() ?? this.#now;
      return signal;
    }
    for (const [path, { item, people, visit }] of this.#approvals) {
      // The first answer comes from the agenda, and the others follow it at once.
      if (this.#agenda.replies.has(path)) continue;
      const next = people.next(this.#now, this.#requester);
      if (next) return { type: 'item_answered', path, item, ...next };
      // Everyone has answered and the item is still open, so it may time out as one with no answer does.
      this.#approvals.delete(path);
      const open = this.openItems.get(path);
      if (open && this.timeouts.take(visit)) this.openItems.set(path, { ...open, timesOut: true });
    }
    const cancels = this.#case.cancel && this.state.ending === null;
    const due = this.#agenda.takeScripted() ?? this.#agenda.takeNext(this.#now, this.#letsTimePass(cancels));
    const { by, compensate } = this.#case;
    if (!due) return cancels ? { type: 'cancel_requested', by, ...(!compensate && { compensate }) } : undefined;
    this.#now = due.at;
    return due.signal;
  }

  /**
   * Whether timers may fire. A run that waits only for people stays waiting, unless the case lets one of its work items
   * time out.
   */
  #letsTimePass(cancels: boolean): boolean {
    if (this.state.status !== 'waiting') return !cancels;
    for (const { timesOut } of this.openItems.values()) if (timesOut) return true;
    return this.events.needsTime;
  }

  #note(record: RunRecord): void {
    this.events.note(record);
    if (record.type === 'step_started') this.reached.add(record.id);
    else if (record.type === 'step_undone') this.undone.push(record.id);
    else if (record.type === 'item_opened') this.#open(record);
    else if (record.type === 'item_raised') this.#approvals.get(record.path)?.people.raise(record);
    else if (record.type === 'item_closed') {
      this.#approvals.delete(record.path);
      this.openItems.delete(record.path);
      if (this.#agenda.replies.get(record.path)?.signal.type === 'item_answered')
        this.#agenda.replies.delete(record.path);
    }
  }

  #open(request: Extract<RunRecord, { type: 'item_opened' }>): void {
    const { id, path, item, prompt, schema } = request;
    const own = { path, name: this.calls.names.nameOf(id, path) };
    // An answer under an agent's id serves all of its tools.
    const visit = this.answers.entryFor(own) || this.timeouts.entryFor(own) ? own : { path, name: id };
    const answer = this.#case.timeouts.byPath.has(path) ? undefined : this.answers.take(visit);
    this.openItems.set(path, { ...own, prompt, timesOut: !answer && this.timeouts.take(visit) !== undefined });
    if (!answer) return;
    const people = CaseApproval.of(request, answer);
    const problems = (people?.outputs ?? [answer.value]).flatMap((output) => schemaProblems(schema, output, 'answer'));
    if (problems.length > 0) {
      const isOfList = schema.type === 'array' && this.answers.entryFor(visit)?.isList;
      const hint = isOfList ? ' A list gives one answer per item, so write an answer that is a list as [[...]].' : '';
      const message = `The answer does not fit the work item at ${path}: ${problems.join('; ')}.${hint}`;
      throw new CaseFailure(['answers', answer.key], message);
    }
    if (people) this.#approvals.set(path, { item, people, visit });
    const { by } = this.#case;
    const first = people?.next(this.#now, this.#requester) ?? {
      output: answer.value,
      by,
      ...enoughApprovals(request, by, this.#now),
    };
    const signal: Signal = { type: 'item_answered', path, item, ...first };
    this.#agenda.replies.set(path, { at: this.#now, signal });
  }

  /** As in a real run, a budget stops no compensation. */
  #overBudget(): CallOutcome | undefined {
    const { usage, ending } = this.state;
    if (!this.#plan.budget || !usage || ending) return undefined;
    const spent = { tokens: usage.input_tokens + usage.output_tokens, cost: usage.cost ?? 0 };
    return refuseOverBudget(this.#plan.budget, spent);
  }

  #obey(command: Command): void {
    for (const signal of this.#repliesTo(command)) this.#atOnce.add(signal);
  }

  #repliesTo(command: Command): Signal[] {
    switch (command.type) {
      case 'prepare_call':
        return [
          this.calls.prepare(
            command.path,
            command.target,
            this.state.frames.get(command.path)?.role === 'probe',
            this.#judge(command),
          ),
        ];
      case 'read_rule': {
        const { path, origin, target } = command;
        const key = `${this.#case.runId}/${origin?.path ?? path}`;
        return [{ type: 'rule_read', path, key, rule: this.#tools.reconcileRule(target) }];
      }
      case 'send_call':
        return this.calls.send(command, this.#now, this.#overBudget());
      case 'look_for_event':
        return [this.events.look(command)];
      case 'take_thread':
        return [this.threads.take(command)];
      case 'leave_thread':
        return this.threads.leave(command);
      case 'abort_call':
        return command.unlessSent && this.#agenda.replies.has(command.path) ? [] : [this.calls.abort(command.path)];
      case 'cancel_remote':
        return [{ type: 'remote_ended', path: command.path, round: command.round, outcome: CHILD_CANCELLED }];
      case 'set_timer':
        this.#agenda.timers.set(command.path, { at: command.at, signal: { type: 'timer_fired', path: command.path } });
        return [];
      case 'clear_timer':
        this.#agenda.timers.delete(command.path);
        return [];
      case 'continue':
        return [{ type: 'continued' }];
      case 'answer_call':
      case 'answer_item':
      case 'post_call':
        // A mock's question ends its call, and a case has no pools and hands no item to an agent.
        return [];
    }
  }
}
