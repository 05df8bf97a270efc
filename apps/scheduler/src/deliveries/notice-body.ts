import { type ItemStores, type NoticeEvent, QUESTION_PLAN, viewItem, viewRun } from '@belay/runtime';
import type { NoticeSubject } from '@belay/store';
import { CHAT_STEPS, type JsonObject } from '@belay/workflow-model';

const LONGEST_TEXT = 2000;

/**
 * The JSON body of a notice, or null if none should be sent. It has a summary and a link to the run, but no inputs or
 * outputs, which take an API key to read.
 */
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
  const timestamp = type === 'work_item.reminder' ? new Date().toISOString() : found.timestamp;
  return JSON.stringify({ type, timestamp, data });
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
  // A chat opens a work item for each message. Its user is already there, and needs no notice.
  if (step === CHAT_STEPS.user) return null;
  return { runId, timestamp, more: { step, kind, status, prompt: shortened(prompt), approvers } };
}

async function ofRun({ runs }: ItemStores, { namespace, id: runId, workflowId }: NoticeSubject): Promise<Facts | null> {
  // This run fails only because an A2A caller never chose a skill, which is not worth a notice.
  if (workflowId === QUESTION_PLAN.id) return null;
  const run = await runs.get({ runId, namespace });
  if (run?.status !== 'failed') return null;
  const { ended_at: timestamp, revision, started_by, error, compensation } = viewRun(run);
  const more = { revision, started_by, compensation, error: error && { ...error, message: shortened(error.message) } };
  return { runId, timestamp, more };
}

function shortened(text: string): string {
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT).toWellFormed()}…` : text;
}
