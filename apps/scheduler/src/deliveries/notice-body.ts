import { type ItemStores, type NoticeEvent, QUESTION_PLAN, viewItem, viewRun } from '@belay/runtime';
import type { NoticeSubject } from '@belay/store';
import { CHAT_STEPS, type JsonObject } from '@belay/workflow-model';

const LONGEST_TEXT = 2000;

/** Enough to tell someone and lead them to the run. Payloads stay behind the API's keys. Null if nobody need be told. */
export async function noticeBody(
  stores: ItemStores,
  type: NoticeEvent,
  subject: NoticeSubject,
  publicUrl: string,
): Promise<string | null> {
  const found = await (type === 'run.failed' ? ofRun : ofItem)(stores, subject);
  if (!found) return null;
  const { id, namespace, workflowId } = subject;
  const url = `${publicUrl}/console/runs/${found.runId}`;
  const data = { id, namespace, workflow_id: workflowId, run_id: found.runId, ...found.more, url };
  return JSON.stringify({ type, timestamp: found.timestamp, data });
}

interface Facts {
  readonly runId: string;
  readonly timestamp: string | null;
  readonly more: JsonObject;
}

async function ofItem({ items }: ItemStores, { namespace, id }: NoticeSubject): Promise<Facts | null> {
  const stored = await items.read(namespace, id);
  if (!stored) return null;
  const { run_id: runId, created_at: timestamp, step, kind, status, prompt, approvers } = viewItem(stored);
  // A chat opens an item for each message, and whoever should answer it is there already.
  if (step === CHAT_STEPS.user) return null;
  return { runId, timestamp, more: { step, kind, status, prompt: shortened(prompt), approvers } };
}

async function ofRun({ runs }: ItemStores, { namespace, id: runId, workflowId }: NoticeSubject): Promise<Facts | null> {
  // A caller who never chose a skill has started nothing that could fail.
  if (workflowId === QUESTION_PLAN.id) return null;
  const run = await runs.get({ runId, namespace });
  if (run?.status !== 'failed') return null;
  const { ended_at: timestamp, revision, started_by, error } = viewRun(run);
  const more = { revision, started_by, error: error && { ...error, message: shortened(error.message) } };
  return { runId, timestamp, more };
}

function shortened(text: string): string {
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT).toWellFormed()}…` : text;
}
