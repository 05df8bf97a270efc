import { hasEnded, type RunStatus } from '@belay/engine';
import {
  type Execution,
  executionSchema,
  logSchema,
  nodeStateSchema,
  type RunSummary,
  type RunUpdate,
} from '@belay/runtime';
import type { Json } from '@belay/workflow-model';
import { describeEvent } from '@belay/workflow-model';
import { z } from 'zod';

const nodeStates = {
  node_states: executionSchema.shape.node_states,
  partial: z.literal(true).optional().describe('`node_states` has only what has changed.'),
};
const turn = { node_id: z.string(), path: z.string() };

/** The messages that the execution WebSocket sends about a run. */
export const executionMessageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('warnings'), warnings: executionSchema.shape.warnings }),
  z.object({ type: z.literal('node_state'), node_id: z.string(), status: nodeStateSchema, ...nodeStates }),
  z.object({ type: z.literal('log'), log: logSchema, ...nodeStates }),
  z.object({ type: z.literal('token'), ...turn, text: z.string() }),
  z.object({ type: z.literal('tokens_discarded'), ...turn }),
  z.object({ type: z.literal('result'), result: executionSchema }),
  z.object({ type: z.literal('complete'), result: executionSchema }),
]);

export type ExecutionMessage = z.infer<typeof executionMessageSchema>;
type NodeState = z.infer<typeof nodeStateSchema>;
type LogEntry = z.infer<typeof logSchema>;

type TokenUpdate = Extract<RunUpdate, { type: 'token' | 'tokens_discarded' }>;

type ExecutionChange = { type: 'node_state'; node_id: string; status: NodeState } | { type: 'log'; log: LogEntry };

const MOST_LOGS = 10_000;

/** A run as a graph editor sees it: a state for each node, and a log. Built by applying the run's updates in order. */
export class ExecutionView {
  #status: RunStatus = 'queued';
  readonly #states: Map<string, NodeState>;
  readonly #results = new Map<string, Json>();
  readonly #errors = new Map<string, string>();
  /** The step of each path that is under way. */
  readonly #visits = new Map<string, string>();
  #logs: LogEntry[] = [];

  constructor(nodeIds: readonly string[]) {
    this.#states = new Map(nodeIds.map((id) => [id, 'pending']));
  }

  get nodeCount(): number {
    return this.#states.size;
  }

  get nodeStates(): Execution['node_states'] {
    return Object.fromEntries(this.#states);
  }

  apply(update: Exclude<RunUpdate, TokenUpdate>): ExecutionChange[] {
    const { state: reached, level = 'info', message } = describe(update);
    const nodeId = update.type === 'run_status' ? null : update.step;
    const isPartEnding = this.#trackVisits(update);
    const state = isPartEnding ? undefined : reached;
    if (!isPartEnding) this.#note(update);
    const log = { timestamp: update.timestamp, node_id: nodeId, level, message };
    if (update.type !== 'progress' && this.#logs.push(log) > 2 * MOST_LOGS) this.#logs = this.#logs.slice(-MOST_LOGS);
    if (nodeId === null || state === undefined || this.#states.get(nodeId) === state) return [{ type: 'log', log }];
    this.#states.set(nodeId, state);
    return [
      { type: 'node_state', node_id: nodeId, status: state },
      { type: 'log', log },
    ];
  }

  result({ id, output, error }: RunSummary, warnings: Execution['warnings']): Execution {
    const errors = [...this.#errors].map(([node, message]) => `${node}: ${message}`);
    if (error && (error.step === null || !this.#errors.has(error.step))) errors.push(error.message);
    const results = Object.fromEntries(this.#results);
    return {
      id,
      status: this.#status,
      results,
      output,
      errors,
      warnings,
      logs: this.#logs.slice(-MOST_LOGS),
      node_states: this.nodeStates,
    };
  }

  /**
   * Tracks the activations under way. Gives true if the update ends one that is nested in another of the same step,
   * such as an agent's turn, so that the step itself goes on.
   */
  #trackVisits(update: RunUpdate): boolean {
    if (update.type !== 'step_started' && update.type !== 'step_ended') return false;
    const { step, path } = update;
    if (update.type === 'step_started') this.#visits.set(path, step);
    else this.#visits.delete(path);
    const around = [...path.matchAll(/[/[]/g)].map(({ index }) => this.#visits.get(path.slice(0, index)));
    return update.type === 'step_ended' && around.includes(step);
  }

  #note(update: RunUpdate): void {
    if (update.type === 'step_ended') {
      if (update.status === 'completed') this.#results.set(update.step, update.output);
      if (update.error) this.#errors.set(update.step, update.error.message);
      else this.#errors.delete(update.step);
    }
    if (update.type !== 'run_status') return;
    this.#status = update.status;
    if (!hasEnded(update.status)) return;
    for (const [id, state] of this.#states)
      if (state === 'pending' || state === 'running') this.#states.set(id, 'idle');
  }
}

export function isTokenUpdate(update: RunUpdate): update is TokenUpdate {
  return update.type === 'token' || update.type === 'tokens_discarded';
}

function describe(update: Exclude<RunUpdate, TokenUpdate>): {
  state?: NodeState;
  level?: LogEntry['level'];
  message: string;
} {
  switch (update.type) {
    case 'run_status':
      if (update.undo_reason) return { message: `The run is being undone. ${update.undo_reason}` };
      return { level: update.status === 'failed' ? 'error' : 'info', message: `The run is ${update.status}.` };
    case 'step_started':
      return {
        state: 'running',
        message: update.target?.kind === 'tool' && update.target.dangerous ? 'Started a dangerous call.' : 'Started.',
      };
    case 'step_edited':
      return { message: 'The approver changed the arguments.' };
    case 'step_judged':
      return { message: `Policy ${update.rules.join(', ')}: ${update.verdict}.` };
    case 'step_undone':
      return { message: 'Undone.' };
    case 'step_probed':
    case 'step_warned':
      return { level: 'warning', message: update.message };
    case 'step_retrying':
      return { level: 'warning', message: `Attempt ${update.attempt} follows. ${update.reason}` };
    case 'progress':
      return {
        message:
          `${update.progress}${update.total === undefined ? '' : ` of ${update.total}`} ${update.message ?? ''}`.trim(),
      };
    case 'event_awaited':
      return { state: 'pending', message: `Waiting for ${describeEvent(update.event)}.` };
    case 'work_item_opened':
      return {
        state: 'pending',
        level: 'warning',
        message: `Waiting for the work item ${update.work_item_id}: ${update.prompt}`,
      };
    case 'work_item_closed':
      return {
        state: 'running',
        message: update.by === null ? `The work item is ${update.status}.` : `Answered by ${update.by}.`,
      };
    case 'step_ended':
      if (update.error) return { state: 'error', level: 'error', message: update.error.message };
      return update.status === 'completed'
        ? { state: 'completed', message: 'Completed.' }
        : { state: 'idle', message: 'Cancelled.' };
  }
}
