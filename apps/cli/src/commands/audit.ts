import { once } from 'node:events';
import type { AuditEntry, AuditQuery } from '@belay/client';
import { type Command, Option } from 'commander';
import { connect } from '../connection/connect.ts';
import { print } from '../terminal/output.ts';
import { printList, shortTime } from '../terminal/table.ts';
import { defineQuery, type JsonOption } from './definition.ts';
import { wholeNumber } from './option-values.ts';

const LISTED_BY_DEFAULT = 50;
const LARGEST_PAGE = 1000;

interface AuditOptions
  extends JsonOption,
    Pick<AuditQuery, 'actor' | 'action' | 'target' | 'since' | 'until' | 'limit'> {
  readonly run?: string;
  readonly jsonl?: boolean;
}

export function addAudit(program: Command): void {
  defineQuery(
    program,
    'audit',
    'List who answered, cancelled, retried, changed or was denied what, newest first.',
    'belay audit --actor dana --action work_item.answered',
    'belay audit --since 2030-01-01 --jsonl > audit.jsonl',
  )
    .option('--actor <name>', 'only what this key, person or agent did')
    .option('--action <action>', 'only this action, such as run.cancelled')
    .option('--target <id>', 'only what was done to this work item, run, key or workflow')
    .option('--run <id>', 'only what was done to this run, its calls and its work items')
    .option('--since <time>', 'from this date or time, such as 2030-01-31 or 2030-01-31T09:00:00Z')
    .option('--until <time>', 'before this date or time')
    .option('--limit <count>', `how many (default: ${LISTED_BY_DEFAULT}, or all with --jsonl)`, wholeNumber)
    .addOption(new Option('--jsonl', 'export as JSON lines').conflicts('json'))
    .action(list);
}

async function list({ json, jsonl, run, limit, ...filter }: AuditOptions, command: Command): Promise<void> {
  await using connection = await connect(command);
  const most = limit ?? (jsonl ? Number.POSITIVE_INFINITY : LISTED_BY_DEFAULT);
  const entries: AuditEntry[] = [];
  let count = 0;
  for await (const entry of connection.client.audit.list({
    ...filter,
    run_id: run,
    limit: Math.min(most, LARGEST_PAGE),
  })) {
    if (jsonl) print(JSON.stringify(entry));
    else entries.push(entry);
    if (++count === most || process.stdout.destroyed) break;
    if (process.stdout.writableNeedDrain && !(await once(process.stdout, 'drain').catch(() => false))) break;
  }
  if (jsonl) return;
  const hint = entries.length === 0 && filter.action !== undefined ? await hintAtActions(filter.action) : '';
  printList(entries, json, `The audit log has no such entries.${hint}`, {
    AT: (entry) => shortTime(entry.at),
    ACTOR: (entry) => entry.actor,
    ACTION: (entry) => entry.action,
    TARGET: (entry) => entry.target,
    DETAILS: ({ details }) => summarize(details),
  });
}

/** The details that say most in one line. `--json` has them all. */
function summarize(details: AuditEntry['details']): string | null {
  const names = [
    'approved',
    'policy',
    'compensate',
    'to',
    'tool',
    'name',
    'scopes',
    'workflow_id',
    'step',
    'revision',
    'reason',
  ];
  const shown = names
    .filter((name) => name in details)
    .map((name) => {
      const value = details[name];
      return `${name}=${typeof value === 'string' ? value : JSON.stringify(value)}`;
    });
  return shown.join(' ') || null;
}

async function hintAtActions(action: string): Promise<string> {
  const { AUDIT_ACTIONS } = await import('@belay/runtime');
  return AUDIT_ACTIONS.some((known) => known === action) ? '' : ` Its actions are ${AUDIT_ACTIONS.join(', ')}.`;
}
