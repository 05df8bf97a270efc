import { hash } from 'node:crypto';
import { hasEnded } from '@belay/engine';
import type { Idempotency, Run } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import { type InputResponses, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { CreateTaskParams, DetailedTask, Task, TaskStore } from '@modelcontextprotocol/server/ext/tasks';
import { applyReply, asInputRequests, canShowForms, itemIdOf, questionsAbout } from '../calls/questions.ts';
import { orProtocolError } from '../calls/results.ts';
import { openItemsOf } from '../calls/wait-and-ask.ts';
import type { Connection } from '../transport/connection.ts';
import { adviceOnConsent, outcomeOf } from './case-views.ts';

const POLL_MS = 1000;

/**
 * Presents runs as MCP tasks, and stores no task. A task's id is the run's id, whether the client can show forms, and a
 * hash that ties it to the key. The use cases check every access, so a forged id reveals nothing that `get_case_state`
 * would not.
 */
export class RunTasks implements TaskStore {
  readonly #connection: Connection;
  /** Records the forms that this key has declined, so that later polls, on any replica, do not ask again. */
  readonly #declines: Idempotency;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#declines = connection.idempotency;
  }

  async create({ context, clientCapabilities }: CreateTaskParams): Promise<Task> {
    const { runs, principal } = this.#connection;
    const run = await runs.get(principal, String(context?.caseId));
    return { ...summaryOf(this.#idOf(run.id, canShowForms(clientCapabilities)), run), status: 'working' };
  }

  get(taskId: string): Promise<DetailedTask | undefined> {
    return this.#withRun(taskId, undefined, async (run, withForms): Promise<DetailedTask> => {
      const connection = this.#connection;
      const task = summaryOf(taskId, run);
      if (run.status === 'cancelled') return { ...task, status: 'cancelled' };
      if (hasEnded(run.status))
        return { ...task, status: 'completed', result: outcomeOf(connection, { run, items: [] }) };
      const items = await openItemsOf(connection, run);
      const askable = withForms ? questionsAbout(connection, items) : [];
      const declined = await Promise.all(
        askable.map(({ itemId }) => this.#declines.storedReply(connection.principal, declineKey(itemId))),
      );
      const questions = askable.filter((_, index) => declined[index] === null);
      const consent = adviceOnConsent(items);
      if (questions.length === 0) return { ...task, status: 'working', ...(consent && { statusMessage: consent }) };
      return { ...task, status: 'input_required', inputRequests: asInputRequests(questions) };
    });
  }

  update(taskId: string, replies: InputResponses): Promise<boolean> {
    return this.#withRun(taskId, false, async (run) => {
      const { workItems, principal } = this.#connection;
      const { items } = await workItems.list(principal, { runId: run.id, status: 'open', limit: 1000 });
      const open = new Set(items.map(({ id }) => id));
      for (const [key, reply] of Object.entries(replies)) {
        const id = itemIdOf(key);
        if (!open.has(id)) continue;
        const verdict = await applyReply(this.#connection, key, reply);
        if (verdict.kind === 'refused') throw new ProtocolError(ProtocolErrorCode.InvalidParams, verdict.problem);
        if (verdict.kind === 'passed') await this.#declines.once(principal, declineKey(id), DECLINE);
      }
      return true;
    });
  }

  cancel(taskId: string): Promise<boolean> {
    return this.#withRun(taskId, false, async (run) => {
      await this.#connection.runs.cancel(this.#connection.principal, run.id).catch(ignore('run_ended'));
      return true;
    });
  }

  #withRun<Result>(
    taskId: string,
    absent: Result,
    use: (run: Run, withForms: boolean) => Promise<Result>,
  ): Promise<Result> {
    const { runs, principal, problems } = this.#connection;
    const [runId = '', kind] = taskId.split('.');
    const withForms = kind === 'forms';
    return orProtocolError(problems, async () => {
      const isOwn = taskId === this.#idOf(runId, withForms);
      const run = isOwn ? await runs.get(principal, runId).catch(ignore('not_found')) : undefined;
      return run ? use(run, withForms) : absent;
    });
  }

  #idOf(runId: string, withForms: boolean): string {
    const digest = hash('sha256', `${runId} ${this.#connection.principal.id}`).slice(0, 16);
    return `${runId}.${withForms ? 'forms' : 'plain'}.${digest}`;
  }
}

const DECLINE = { request: ['decline'], carryOut: async () => true, recover: async () => true };

function declineKey(itemId: string): string {
  return `belay/declined/${itemId}`;
}

function summaryOf(taskId: string, { id, status, created_at, ended_at, steps }: Run) {
  const times = steps.map((step) => step.ended_at ?? step.started_at).toSorted();
  return {
    taskId,
    statusMessage: `Case ${id} is ${status}.`,
    createdAt: created_at,
    lastUpdatedAt: ended_at ?? times.at(-1) ?? created_at,
    ttlMs: null,
    pollIntervalMs: POLL_MS,
  };
}

function ignore(code: string): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof BelayError && error.code === code)) throw error;
  };
}
