import {
  HANDOFF,
  hasScope,
  ItemStore,
  isRefusal,
  type NewRun,
  QUESTION,
  SecretGuard,
  Signals,
  SkillRuns,
  WorkItems,
  writeBounded,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { type StoredMessage, type TaskHead, type TaskStart, TaskStore } from '@belay/store';
import { BelayError } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import { validate as isUuid } from 'uuid';
import { conversationOf, newContextId } from './conversations.ts';
import { answerOf, checkId, keyOfMessage, relayedAnswerOf, requestOf, type TaskMessage } from './task-message.ts';
import { isFinal, WHICH_SKILL } from './task-view.ts';
import { agentOf, requireRightToChange, seesAll, type TaskCaller, Tasks } from './tasks.ts';
import { inputOf } from './workflow-input.ts';

/** Room for a message's ids and metadata around an input of the greatest size. */
const ENVELOPE_BYTES = 64 * 1024;

export interface Incoming {
  readonly message: TaskMessage;
  readonly taskId?: string | undefined;
  readonly contextId?: string | undefined;
}

type Draft = Pick<StoredMessage, 'key' | 'message'>;

/**
 * Handles the messages that start and continue tasks. Each accepted message is stored, and a repeat of it just returns
 * the same task. A refused message is not stored, so it can be corrected and sent again under the same id.
 */
@Injectable()
export class TaskInbox {
  constructor(
    private readonly store: TaskStore,
    private readonly tasks: Tasks,
    private readonly skillRuns: SkillRuns,
    private readonly workItems: WorkItems,
    private readonly items: ItemStore,
    private readonly signals: Signals,
    private readonly secrets: SecretGuard,
    private readonly settings: Settings,
  ) {}

  async receive(caller: TaskCaller, given: Incoming): Promise<TaskHead> {
    const incoming = { ...given, message: await this.#withReferences(caller, given.message) };
    const { store, tasks, secrets, settings } = this;
    const { message, taskId, contextId } = incoming;
    checkId('messageId', message.id);
    if (contextId !== undefined) checkId('contextId', contextId);
    const text = writeBounded(message, 'The message', settings.limits.inputBytes + ENVELOPE_BYTES);
    secrets.check('The message', text, contextId ?? '');
    const draft = { key: keyOfMessage(caller.principal, agentOf(caller), message), message: text };
    const findKnown = () => store.message(caller.principal.namespace, draft.key);
    // Try again after losing a race. That happens only when another request succeeds, so the loop makes progress.
    for (;;) {
      const known = await findKnown();
      if (known) return this.#repeat(caller, known);
      try {
        const id = await (taskId === undefined
          ? this.#open(caller, incoming, draft)
          : this.#goOn(caller, taskId, incoming, draft));
        if (id !== null) return await tasks.find(caller, id);
      } catch (error) {
        // A copy of this message may just have moved the task on.
        if (!(error instanceof BelayError && error.code === 'task_not_waiting' && (await findKnown()))) throw error;
      }
    }
  }

  /** An exposed agent knows tasks by its own ids. Only the caller's own tasks are named to it. */
  async #withReferences(caller: TaskCaller, message: TaskMessage): Promise<TaskMessage> {
    const ids = [...new Set(message.referenceTaskIds)].filter((id) => isUuid(id));
    if (ids.length === 0) return message;
    const { namespace, id } = caller.principal;
    const referenceTaskIds = await this.store.remoteTasks({ namespace, caller: id, agent: agentOf(caller) }, ids);
    return { ...message, request: { ...message.request, referenceTaskIds } };
  }

  async #open(caller: TaskCaller, incoming: Incoming, draft: Draft): Promise<string | null> {
    const { principal } = caller;
    const { message, contextId = newContextId(principal) } = incoming;
    const { run, skill } = await this.#runFor(caller, message, contextId);
    const task = {
      id: run.runId,
      namespace: run.namespace,
      contextId,
      conversation: conversationOf(principal, contextId),
      agent: agentOf(caller),
      caller: principal.id,
      skill,
      // Do not show approvals to another installation that lacks the approve scope. It could not answer, and would keep
      // waiting after someone here had approved.
      inputOnly: 'issuer' in caller && !hasScope(principal, 'approve'),
    };
    return this.#start({
      task,
      run,
      message: { ...draft, taskId: task.id, itemId: null },
      replaces: null,
      readsAll: !('issuer' in caller) && hasScope(principal, 'read'),
    });
  }

  async #runFor(caller: TaskCaller, message: TaskMessage, contextId: string): Promise<{ run: NewRun; skill: string }> {
    const { skillRuns, store } = this;
    const { principal, served } = caller;
    if (served?.kind === 'workflow') {
      const { workflow } = served;
      return {
        run: await skillRuns.forWorkflow(principal, workflow, inputOf(workflow, message)),
        skill: workflow.toolName,
      };
    }
    if (served) {
      const { namespace, id } = principal;
      const known = await store.remoteContext({ namespace, caller: id, contextId, agent: agentOf(caller) });
      const context = known ?? conversationOf(principal, contextId);
      return { run: await skillRuns.forAgent(principal, served.name, message, context), skill: `ask_${served.name}` };
    }
    const { skill, input } = requestOf(message);
    if (skill !== null) return { run: await skillRuns.forSkill(principal, skill, input), skill };
    if ('issuer' in caller) return { run: await skillRuns.forHandoff(caller, input), skill: HANDOFF };
    return { run: await skillRuns.forQuestion(principal), skill: QUESTION };
  }

  async #goOn(caller: TaskCaller, taskId: string, incoming: Incoming, draft: Draft): Promise<string | null> {
    const { store, tasks } = this;
    const task = await tasks.find(caller, taskId);
    if ((incoming.contextId ?? task.contextId) !== task.contextId)
      throw new BelayError('invalid_request', 'The task belongs to another context. Leave contextId out.');
    if (task.state !== 'input-required') {
      const advice = isFinal(task.state) ? 'Leave taskId out to start another.' : 'Wait until it is input-required.';
      throw new BelayError('task_not_waiting', `The task is ${task.state}, and takes no message. ${advice}`);
    }
    const stored = { ...draft, taskId: task.id, itemId: task.itemId };
    if (task.itemId === null) return this.#chooseSkill(caller, task, incoming.message, stored);
    if ((incoming.message.metadata?.workItemId ?? task.itemId) !== task.itemId)
      throw new BelayError('task_not_waiting', `The task now asks about another work item, ${task.itemId}.`);
    if (!(await store.addMessage(task.namespace, stored))) return null;
    await this.#answer(caller, task.itemId, stored);
    return task.id;
  }

  /** The skill gets a run of its own, under the scopes of whoever chose it. */
  async #chooseSkill(
    caller: TaskCaller,
    task: TaskHead,
    message: TaskMessage,
    stored: StoredMessage,
  ): Promise<string | null> {
    const { skillRuns } = this;
    requireRightToChange(caller, task);
    const { skill, input } = requestOf(message);
    if (skill === null) throw new BelayError('invalid_request', WHICH_SKILL.prompt);
    const run = await skillRuns.forSkill(caller.principal, skill, input);
    const id = await this.#start({
      task: { ...task, skill, conversation: conversationOf(caller.principal, task.contextId) },
      run,
      message: stored,
      replaces: task.runId,
      readsAll: caller.principal.id === task.caller && seesAll(caller),
    });
    // The run that asked for the skill is only being replaced, so this cancel is not one for the audit log.
    if (id !== null) await this.signals.cancel({ runId: task.runId, namespace: task.namespace }, caller.principal.name);
    return id;
  }

  async #start(start: TaskStart): Promise<string | null> {
    if (!(await this.store.start(start))) return null;
    this.signals.wakeNew(start.run);
    return start.task.id;
  }

  /**
   * Handles a message that was received before. The first request may still be running, or may have died before it
   * answered the work item, so the item is answered here if it is still open.
   */
  async #repeat(caller: TaskCaller, known: StoredMessage): Promise<TaskHead> {
    const { tasks } = this;
    const task = await tasks.find(caller, known.taskId);
    if (known.itemId === null || known.itemId !== task.itemId) return task;
    await this.#answer(caller, known.itemId, known);
    return tasks.find(caller, known.taskId);
  }

  async #answer({ principal, served }: TaskCaller, itemId: string, { key, message }: StoredMessage): Promise<void> {
    const { workItems, store } = this;
    const sent: TaskMessage = JSON.parse(message);
    try {
      const isRelayed =
        served?.kind === 'agent' && (await this.items.read(principal.namespace, itemId))?.kind === 'input';
      await workItems.complete(principal, itemId, isRelayed ? relayedAnswerOf(sent) : answerOf(sent), `a2a ${key}`);
    } catch (error) {
      if (isRefusal(error)) await store.removeMessage(principal.namespace, key);
      throw error;
    }
  }
}
