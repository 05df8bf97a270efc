import {
  hasScope,
  ItemStore,
  PAGE_BYTES,
  POLL_MS,
  type Principal,
  pathOfAgent,
  type ReceivedHandoff,
  RunWatcher,
  requireScope,
  type ServedAgent,
  Signals,
  WorkItems,
} from '@belay/runtime';
import { type TaskFilter, type TaskHead, TaskStore } from '@belay/store';
import { BelayError } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import { validate as isUuid } from 'uuid';
import { checkId } from './task-message.ts';
import { isFinal, isRelayed, type Task, type TaskDetail, viewTask } from './task-view.ts';

/** How long a cancel waits, so that its answer can usually say that the task has stopped. */
const CANCEL_WAIT_MS = 15_000;
/** How long a stream holds its first event back, to learn whether that is a task or a message. */
const FIRST_REPLY_MS = 10_000;
/** A list's total is exact up to this number, and stays at it when more tasks match. */
const LARGEST_TOTAL = 10_000;

/** The holder of a key, or another installation with a handoff token. `served` is the agent called, unless that is Belay's own. */
export type TaskCaller = ({ readonly principal: Principal } | ReceivedHandoff) & { readonly served?: ServedAgent };

export type TaskQuery = Omit<TaskFilter, 'agent' | 'caller' | 'after' | 'countUpTo'> &
  TaskDetail & { readonly pageToken?: string | undefined };

/** Reading, following and cancelling A2A tasks. Nothing of a task is kept in a process, so any replica serves it. */
@Injectable()
export class Tasks {
  constructor(
    private readonly store: TaskStore,
    private readonly items: ItemStore,
    private readonly workItems: WorkItems,
    private readonly signals: Signals,
    private readonly watcher: RunWatcher,
  ) {}

  /** A task that the caller may not see is reported as not found. */
  async find(caller: TaskCaller, id: string): Promise<TaskHead> {
    const { namespace, id: own } = caller.principal;
    const head = isUuid(id) ? await this.store.head({ namespace, id }) : null;
    if (head?.agent === agentOf(caller) && (head.caller === own || seesAll(caller))) return head;
    throw new BelayError('task_not_found', `There is no task with the id ${JSON.stringify(id.slice(0, 100))}.`);
  }

  view(head: TaskHead, detail?: TaskDetail): Promise<Task> {
    return viewTask({ tasks: this.store, items: this.items, workItems: this.workItems }, head, detail);
  }

  async list(caller: TaskCaller, query: TaskQuery): Promise<{ tasks: Task[]; total: number; next: string | null }> {
    const { namespace, id } = caller.principal;
    if (query.contextId !== undefined) checkId('contextId', query.contextId);
    const { heads, total } = await this.store.list(namespace, {
      ...query,
      agent: agentOf(caller),
      caller: seesAll(caller) ? undefined : id,
      after: query.pageToken === undefined ? undefined : readPageToken(query.pageToken),
      limit: query.limit + 1,
      countUpTo: LARGEST_TOTAL,
    });
    const tasks: Task[] = [];
    let bytes = 0;
    for (const head of heads.slice(0, query.limit)) {
      const task = await this.view(head, { ...query, viewer: caller.principal });
      tasks.push(task);
      bytes += JSON.stringify(task).length;
      if (bytes > PAGE_BYTES) break;
    }
    const last = tasks.length < heads.length ? tasks.at(-1) : undefined;
    return { tasks, total, next: last ? `${last.changedAt.getTime()}_${last.id}` : null };
  }

  /** Each later state of the task, up to a final one or the signal. A state that passes quickly may be skipped. */
  async *changes(from: TaskHead, signal: AbortSignal): AsyncGenerator<TaskHead> {
    let head = from;
    while (!isFinal(head.state) && !signal.aborted) {
      const { runId } = head;
      const wanted = ['committed', 'signalled', ...(isRelayed(head) ? ['progress'] : [])];
      using watch = this.watcher.watch(runId, signal, ({ type }) => wanted.includes(type));
      while (head.runId === runId && !signal.aborted) {
        const { mark } = head;
        const now = await this.store.head(head);
        if (!now) return;
        head = now;
        if (head.mark !== mark) yield head;
        if (isFinal(head.state)) return;
        // Poll on whole multiples of the interval, so that the reads of all streams are batched into one query.
        await watch.changed(POLL_MS - (Date.now() % POLL_MS));
      }
    }
  }

  /** The task once it has ended or asks for input, or as it is at the signal. */
  async settle(from: TaskHead, signal: AbortSignal): Promise<TaskHead> {
    let head = from;
    if (head.state === 'input-required') return head;
    for await (head of this.changes(from, signal)) if (head.state === 'input-required') break;
    return head;
  }

  /** A relayed task once its agent has shown whether it makes a task or just replies, or as it is after a while. */
  async firstReply(from: TaskHead, signal: AbortSignal): Promise<Task> {
    const isKnown = (task: Task) =>
      isFinal(task.state) || task.state === 'input-required' || (task.hasProgress && !task.hasAllChunks);
    let task = await this.view(from, { historyLength: 0 });
    if (isKnown(task)) return task;
    const waiting = new AbortController();
    const timer = setTimeout(() => waiting.abort(), FIRST_REPLY_MS);
    try {
      for await (const head of this.changes(from, AbortSignal.any([signal, waiting.signal]))) {
        task = await this.view(head, { historyLength: 0 });
        if (isKnown(task)) break;
      }
    } finally {
      clearTimeout(timer);
    }
    return task;
  }

  /** Asking twice is harmless. */
  async cancel(caller: TaskCaller, id: string, signal: AbortSignal): Promise<TaskHead> {
    let head = await this.find(caller, id);
    requireRightToChange(caller, head);
    if (!isFinal(head.state)) await this.cancelRun(caller, head);
    const timeUp = AbortSignal.any([signal, AbortSignal.timeout(CANCEL_WAIT_MS)]);
    for await (const later of this.changes(head, timeUp)) {
      // The task was given its skill during the cancel, and now has a new run. Cancel that one too.
      if (later.runId !== head.runId) await this.cancelRun(caller, later);
      head = later;
    }
    if (head.state !== 'completed' && head.state !== 'failed') return head;
    throw new BelayError('task_not_cancelable', `The task has already ${head.state}, so it cannot be cancelled.`);
  }

  async cancelRun(caller: TaskCaller, { runId, namespace, hidden }: TaskHead): Promise<void> {
    if (hidden && !seesAll(caller))
      throw new BelayError(
        'task_not_cancelable',
        'The task follows a run that someone else started, so it cannot be cancelled.',
      );
    await this.signals.cancel({ runId, namespace }, caller.principal.name, true, caller.principal);
  }
}

export function requireRightToChange({ principal }: TaskCaller, task: TaskHead): void {
  if (task.caller !== principal.id) requireScope(principal, 'run');
}

export function agentOf({ served }: TaskCaller): string {
  return served ? pathOfAgent(served) : '';
}

/** At an agent with an address of its own, every key sees only its own tasks. */
export function seesAll(caller: TaskCaller): boolean {
  return !caller.served && !('issuer' in caller) && hasScope(caller.principal, 'read');
}

function readPageToken(token: string): TaskFilter['after'] {
  const [, time, id = ''] = /^(\d{1,14})_(.+)$/.exec(token) ?? [];
  if (isUuid(id)) return { changedAt: new Date(Number(time)), id };
  throw new BelayError('invalid_request', 'pageToken is not one that ListTasks has given.');
}
