import { messagesOf, type ThreadEntry } from '@belay/workflow-model';
import { z } from 'zod';
import { jsonValue } from '../json-value.ts';
import type { StoredThread, StoredThreadEntry } from '../ports/thread-store.ts';

export const threadSummarySchema = z
  .object({
    id: z.uuid(),
    name: z.string().describe("The value of the steps' `thread`."),
    workflow_id: z.string(),
    registered: z.boolean().describe('False for the threads of documents that were sent with their runs.'),
    exchanges: z.int().describe('How many steps have added to it.'),
    held_by: z.uuid().nullable().describe('The run that has it now.'),
    created_at: z.iso.datetime(),
    updated_at: z.iso.datetime(),
  })
  .meta({ id: 'ThreadSummary' });

const messageSchema = z.object({
  role: z.enum(['user', 'assistant', 'tool']),
  content: z.string(),
  agent: z.string().optional().describe("One of the workflow's agents, or a2a:NAME."),
  tool_calls: z.array(z.object({ name: z.string(), arguments: jsonValue })).optional(),
  tool: z.string().optional(),
  run_id: z.uuid(),
  path: z.string().describe('The step that added it.'),
  at: z.iso.datetime(),
});

export const threadSchema = threadSummarySchema
  .extend({
    messages: z.array(messageSchema),
    next: z.int().nullable().describe('Pass it as `after` for more messages.'),
  })
  .meta({ id: 'Thread' });

export type ThreadSummary = z.infer<typeof threadSummarySchema>;
export type Thread = z.infer<typeof threadSchema>;

export function viewThreadSummary({
  id,
  name,
  workflowId,
  registered,
  length,
  heldBy,
  createdAt,
  updatedAt,
}: StoredThread): ThreadSummary {
  return {
    id,
    name,
    workflow_id: workflowId,
    registered,
    exchanges: length,
    held_by: heldBy,
    created_at: createdAt.toISOString(),
    updated_at: updatedAt.toISOString(),
  };
}

export function viewThread(thread: StoredThread, entries: readonly StoredThreadEntry[]): Thread {
  const messages = entries.flatMap(({ body, runId, path, createdAt }) => {
    const entry: ThreadEntry = JSON.parse(body);
    return messagesOf(entry).map((message) => ({ ...message, run_id: runId, path, at: createdAt.toISOString() }));
  });
  const last = entries.at(-1)?.position ?? thread.length;
  return { ...viewThreadSummary(thread), messages, next: last < thread.length ? last : null };
}
