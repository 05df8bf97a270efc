import { hash, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasScope, jsonValue, mayAnswer, type WorkItem } from '@belay/runtime';
import { isJsonObject } from '@belay/workflow-model';
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ElicitRequestFormParams,
  type InputRequests,
  type JSONRPCMessage,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Connection } from '../transport/connection.ts';
import { type Call, timeLeft } from './call.ts';
import { formOf, type ItemForm, serversForm } from './item-form.ts';

const POLL_MS = 1000;
const QUESTION_ID = /^work-item\/([^/]+)\//;
export const QUESTION_KEY = /^([\da-f-]{36})(?:\.(\d{1,9}))?$/;

const formsSchema = z.object({ elicitation: z.object({ form: z.unknown().optional(), url: z.unknown().optional() }) });
const refusedSchema = z.object({ action: z.enum(['decline', 'cancel']) });
const acceptedSchema = z.object({ action: z.literal('accept'), content: z.record(z.string(), jsonValue).default({}) });

export interface Question {
  readonly itemId: string;
  /** The item's id, and its version if it has been edited. A reply carries it, and so approves only what was shown. */
  readonly key: string;
  readonly params: ElicitRequestFormParams;
}

/** `passed` leaves the item open: the user declined, dismissed the form or was too slow. */
export type Verdict = { kind: 'closed' } | { kind: 'passed' } | { kind: 'refused'; problem: string };

/** Whether the client can show forms. An `elicitation` capability that names no mode means that it can. */
export function canShowForms(capabilities: unknown): boolean {
  const modes = formsSchema.safeParse(capabilities).data?.elicitation;
  return modes !== undefined && (modes.form !== undefined || modes.url === undefined);
}

export function canBeAsked({
  context,
  server,
  declaredForms,
}: Pick<Call, 'context' | 'server' | 'declaredForms'>): boolean {
  const { envelope } = context.mcpReq;
  if (envelope) return canShowForms(Reflect.get(envelope, CLIENT_CAPABILITIES_META_KEY));
  return declaredForms || canShowForms(server.getClientCapabilities());
}

/**
 * Builds a form for each item that the caller's key may answer. `problems` has, by item id, why an earlier answer was
 * refused.
 */
export function questionsAbout(
  { principal, ownItems }: Connection,
  items: readonly WorkItem[],
  problems: ReadonlyMap<string, string> = new Map(),
): Question[] {
  return items.flatMap((item) => {
    const form = mayAnswer(principal, item) ? formFor(item, ownItems) : null;
    if (!form) return [];
    const message = [problems.get(item.id), form.params.message].filter(Boolean).join('\n\n');
    const key = item.version > 1 ? `${item.id}.${item.version}` : item.id;
    return [{ itemId: item.id, key, params: { ...form.params, message } }];
  });
}

export function asInputRequests(questions: readonly Question[]): InputRequests {
  return Object.fromEntries(questions.map(({ key, params }) => [key, { method: 'elicitation/create', params }]));
}

export function itemIdOf(questionKey: string): string {
  return QUESTION_KEY.exec(questionKey)?.[1] ?? '';
}

/** Answers the item with what the user filled in, under the key that brought the reply. */
export async function applyReply(connection: Connection, questionKey: string, reply: unknown): Promise<Verdict> {
  const { workItems, principal, problems, ownItems } = connection;
  const accepted = acceptedSchema.safeParse(reply).data;
  try {
    if (!accepted) {
      const action = refusedSchema.safeParse(reply).data?.action;
      return { kind: action && (await ownItems?.refuse(itemIdOf(questionKey), action)) ? 'closed' : 'passed' };
    }
    const item = await readItem(connection, itemIdOf(questionKey));
    const form = formFor(item, ownItems);
    if (!form) return { kind: 'passed' };
    const output = form.read(accepted.content);
    const version = QUESTION_KEY.exec(questionKey)?.[2];
    const seen = version !== undefined && isJsonObject(output) ? { ...output, version: Number(version) } : output;
    await workItems.complete(principal, item.id, seen);
    return { kind: 'closed' };
  } catch (error) {
    const { code, detail } = problems.describe(error);
    return code === 'item_closed' ? { kind: 'closed' } : { kind: 'refused', problem: detail };
  }
}

/**
 * Handles a client's reply to a question, and gives false for any other message. Before MCP 2026-07-28 a question is a
 * request from the server. Its id names the work item, so any replica can apply the reply, even after the asking call
 * has returned. That call is then notified, so that it can stop waiting.
 */
export async function takeReply(connection: Connection, message: JSONRPCMessage): Promise<boolean> {
  if ('method' in message) return false;
  const [, key] = QUESTION_ID.exec(String(message.id)) ?? [];
  if (key === undefined) return false;
  const verdict = await applyReply(connection, key, 'result' in message ? message.result : undefined);
  void connection.mailboxes.deliver(addressOf(connection, String(message.id)), JSON.stringify(verdict));
  return true;
}

/** Asks an older client, and waits until it replies, someone else closes the item, or the call's time is up. */
export async function ask(call: Call, { itemId, key, params }: Question): Promise<Verdict> {
  const { server, context, mailboxes, signal } = call;
  const id = `work-item/${key}/${randomUUID()}`;
  const related = { relatedRequestId: context.mcpReq.id };
  const replied = new AbortController();
  let verdict: Verdict | undefined;
  const closeMailbox = await mailboxes.openMailbox(addressOf(call, id), (text) => {
    verdict = JSON.parse(text);
    replied.abort();
  });
  try {
    await server.transport?.send({ jsonrpc: '2.0', id, method: 'elicitation/create', params }, related);
    const stop = AbortSignal.any([signal, replied.signal]);
    while (!stop.aborted && timeLeft(call) > 0) {
      await sleep(Math.min(POLL_MS, timeLeft(call)), undefined, { signal: stop }).catch(() => undefined);
      if (stop.aborted || (await readItem(call, itemId)).status === 'open') continue;
      const withdrawal = { requestId: id, reason: 'The work item is closed.' };
      await server.transport?.send({ jsonrpc: '2.0', method: 'notifications/cancelled', params: withdrawal }, related);
      return { kind: 'closed' };
    }
    return verdict ?? { kind: 'passed' };
  } finally {
    closeMailbox();
  }
}

function readItem({ ownItems, workItems, principal }: Connection, id: string): Promise<WorkItem> {
  return ownItems && !hasScope(principal, 'read') ? ownItems.get(id) : workItems.get(principal, id);
}

function formFor(item: WorkItem, ownItems: Connection['ownItems']): ItemForm | null {
  // A consent is given in a browser. The call's reply has the address.
  if (item.kind === 'authorization') return null;
  return (ownItems && serversForm(item)) ?? formOf(item);
}

function addressOf({ principal }: Connection, questionId: string): string {
  return hash('sha256', JSON.stringify(['question', principal.namespace, principal.id, questionId]));
}
