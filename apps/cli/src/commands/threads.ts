import type { Command } from 'commander';
import { connect } from '../connection/connect.ts';
import { print, printJson } from '../terminal/output.ts';
import { printList, shortTime } from '../terminal/table.ts';
import { define, defineQuery, type JsonOption } from './definition.ts';

export function addThreads(program: Command): void {
  const threads = define(program, 'threads', "List, read and delete agents' threads.", 'belay threads list');
  defineQuery(threads, 'list', 'List the threads.', 'belay threads list --workflow helpdesk')
    .option('--workflow <id>', "only this workflow's")
    .action(list);
  defineQuery(threads, 'show <id>', "Print a thread's messages.", 'belay threads show THREAD_ID').action(show);
  defineQuery(threads, 'delete <id>', 'Delete a thread.', 'belay threads delete THREAD_ID').action(remove);
}

async function list({ json, workflow }: JsonOption & { workflow?: string }, command: Command): Promise<void> {
  await using connection = await connect(command);
  printList(
    await Array.fromAsync(connection.client.threads.list({ workflow_id: workflow })),
    json,
    'There are no threads.',
    {
      ID: (thread) => thread.id,
      WORKFLOW: (thread) => thread.workflow_id,
      NAME: (thread) => thread.name,
      EXCHANGES: (thread) => String(thread.exchanges),
      UPDATED: (thread) => shortTime(thread.updated_at),
    },
  );
}

async function show(id: string, { json }: JsonOption, command: Command): Promise<void> {
  await using connection = await connect(command);
  let thread = await connection.client.threads.get(id);
  while (thread.next !== null) {
    const more = await connection.client.threads.get(thread.id, { after: thread.next });
    thread = { ...more, messages: [...thread.messages, ...more.messages] };
  }
  if (json) return printJson(thread);
  for (const { role, agent, tool, content, tool_calls: calls = [] } of thread.messages) {
    const parts = [content, ...calls.map((call) => `[${call.name} ${JSON.stringify(call.arguments)}]`)];
    print(`${agent ?? tool ?? role}: ${parts.join(' ').trim()}`);
  }
}

async function remove(id: string, { json }: JsonOption, command: Command): Promise<void> {
  await using connection = await connect(command);
  await connection.client.threads.delete(id);
  if (json) printJson({ id, deleted: true });
  else print(`Deleted ${id}.`);
}
