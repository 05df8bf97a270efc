import type { RunStatus, RunUpdate, Step } from '@belay/client';
import { describeEvent } from '@belay/workflow-model';

const MOST_LINES = 10_000;

export interface LiveStep extends Omit<Step, 'target'> {
  readonly target: Extract<RunUpdate, { type: 'step_started' }>['target'];
  /** It lies inside another activation of the same step, as an agent's turn does. */
  readonly isPart: boolean;
  /** How many shown steps it lies inside. */
  readonly depth: number;
  /** Why each attempt but the last one ended. */
  readonly failedAttempts: readonly string[];
  readonly progress?: Extract<RunUpdate, { type: 'progress' }>;
  /** What a model has written since the page began to listen. */
  readonly text: string;
}

export interface LogLine {
  readonly timestamp: string;
  readonly step: LiveStep | undefined;
  readonly level: 'info' | 'warning' | 'error';
  readonly message: string;
}

export interface RunSnapshot {
  readonly status: RunStatus;
  /** In the order in which they started. A step that has not changed keeps its identity. */
  readonly steps: readonly LiveStep[];
  readonly log: readonly LogLine[];
  /** Rises whenever a work item opens or closes. */
  readonly itemChanges: number;
}

export const isFinal = (status: RunStatus) => status === 'completed' || status === 'failed' || status === 'cancelled';

/** A run's steps and log, folded from its updates. */
export class RunHistory {
  readonly #steps = new Map<string, LiveStep>();
  #log: LogLine[] = [];
  #status: RunStatus = 'queued';
  #itemChanges = 0;

  snapshot(): RunSnapshot {
    this.#log = this.#log.slice(-MOST_LINES);
    return {
      status: this.#status,
      steps: [...this.#steps.values()],
      log: [...this.#log],
      itemChanges: this.#itemChanges,
    };
  }

  apply(update: RunUpdate): void {
    const { timestamp } = update;
    if (update.type === 'run_status') {
      this.#status = update.status;
      const level = update.status === 'failed' ? 'error' : 'info';
      this.#log.push({
        timestamp,
        step: undefined,
        level,
        message: update.undo_reason
          ? `The run is being undone. ${update.undo_reason}`
          : `The run ${isFinal(update.status) && update.status !== 'cancelled' ? 'has' : 'is'} ${update.status}.`,
      });
      if (isFinal(update.status)) this.#stopOpenSteps(timestamp);
      return;
    }
    const before = update.type === 'step_started' ? this.#start(update) : this.#steps.get(update.path);
    if (!before) return;
    const { change, level = 'info', message } = effectOf(update, before);
    const step = { ...before, ...change };
    this.#steps.set(update.path, step);
    if (message) this.#log.push({ timestamp, step, level, message });
    if (update.type.startsWith('work_item')) this.#itemChanges += 1;
  }

  #start({ step: id, path, target, agent, input, timestamp }: Extract<RunUpdate, { type: 'step_started' }>): LiveStep {
    const around = [...path.matchAll(/[/[]/g)].flatMap(({ index }) => this.#steps.get(path.slice(0, index)) ?? []);
    const place = { id, path, isPart: around.some((outer) => outer.id === id), depth: around.length };
    const empty = {
      output: null,
      error: null,
      usage: null,
      ended_at: null,
      reused: false,
      failedAttempts: [],
      text: '',
    };
    return { ...place, ...empty, target, agent, input, status: 'running', attempts: 1, started_at: timestamp };
  }

  /** A run that was failed from outside the engine has no updates that end its open steps. */
  #stopOpenSteps(at: string): void {
    for (const [path, step] of this.#steps)
      if (step.ended_at === null) this.#steps.set(path, { ...step, status: 'cancelled', ended_at: at });
  }
}

type Effect = { change?: Partial<LiveStep>; level?: LogLine['level']; message?: string | undefined };

function effectOf(update: Exclude<RunUpdate, { type: 'run_status' }>, step: LiveStep): Effect {
  switch (update.type) {
    case 'step_started':
      return { message: 'Started.' };
    case 'step_edited':
      return { change: { input: update.input }, message: 'The approver changed the arguments.' };
    case 'step_judged': {
      const { verdict, rules } = update;
      return { change: { policy: { verdict, rules } }, message: `Policy ${rules.join(', ')}: ${verdict}.` };
    }
    case 'step_warned':
      return { change: { warning: update.message }, level: 'warning', message: update.message };
    case 'step_probed': {
      const { verdict, message } = update;
      return { change: { probes: [...(step.probes ?? []), { verdict, message }] }, level: 'warning', message };
    }
    case 'step_retrying': {
      const change = { attempts: update.attempt, failedAttempts: [...step.failedAttempts, update.reason] };
      return { change, level: 'warning', message: `Attempt ${update.attempt} follows. ${update.reason}` };
    }
    case 'step_ended': {
      const { status, output, error, usage, reused, reconciled, timestamp } = update;
      const change = { status, output, error, usage, reused, ...(reconciled && { reconciled }), ended_at: timestamp };
      if (error) return { change, level: 'error', message: error.message };
      return {
        change,
        message: status === 'cancelled' ? 'Cancelled.' : reused ? 'Reused from the earlier run.' : 'Completed.',
      };
    }
    case 'step_undone':
      return { change: { undone: true }, message: 'Undone.' };
    case 'event_awaited':
      return {
        change: { status: 'waiting', event: update.event },
        message: `Waiting for ${describeEvent(update.event)}.`,
      };
    case 'work_item_opened':
      return { change: { status: 'waiting' }, level: 'warning', message: `Waiting for an answer: ${update.prompt}` };
    case 'work_item_closed':
      return {
        change: step.ended_at === null ? { status: 'running' } : {},
        message: update.by === null ? `The work item is ${update.status}.` : `Answered by ${update.by}.`,
      };
    case 'progress':
      return { change: { progress: update }, message: update.message };
    case 'token':
      return { change: { text: step.text + update.text } };
    case 'tokens_discarded':
      return { change: { text: '' } };
    default:
      return {};
  }
}
