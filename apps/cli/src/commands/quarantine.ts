import type { QuarantineStatus } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import type { Command } from 'commander';
import { connectToDatabase } from '../connection/connect.ts';
import { print, printJson } from '../terminal/output.ts';
import { printList, shortTime } from '../terminal/table.ts';
import { define, defineQuery, type JsonOption } from './definition.ts';

export function addQuarantine(program: Command): void {
  const quarantine = define(
    program,
    'quarantine',
    'Hold back calls that a restored database may no longer know of.',
    'belay quarantine status',
  );
  defineQuery(quarantine, 'status', 'Show why there is a quarantine, and its runs.', 'belay quarantine status').action(
    async ({ json }: JsonOption, command: Command) => {
      await using connection = await connectToDatabase(command);
      show(await connection.client.quarantine.status(), json);
    },
  );
  defineQuery(
    quarantine,
    'start',
    "Declare a restore that Belay cannot see, such as a disk's snapshot. Do so before any worker starts.",
    'belay quarantine start',
  ).action(async ({ json }: JsonOption, command: Command) => {
    await using connection = await connectToDatabase(command);
    show(await connection.client.quarantine.start(), json);
  });
  defineQuery(
    quarantine,
    'release [run-ids...]',
    'Let runs make their calls, those that are held too. First make sure that they have not made them already.',
    'belay quarantine release --all',
  )
    .option('--all', 'release every run, and end the quarantine')
    .action(release);
}

async function release(ids: string[], { json, all }: JsonOption & { all?: true }, command: Command): Promise<void> {
  if (ids.length > 0 === (all === true))
    throw new BelayError('bad_request', 'Give either the ids of the runs to release, or --all.');
  await using connection = await connectToDatabase(command);
  const { released } = await connection.client.quarantine.release(all ? { all } : { run_ids: ids });
  if (json) printJson({ released });
  else
    print(`Released ${runsOf(released)}, whose held calls are now made.${all ? ' There is no quarantine now.' : ''}`);
}

function show(status: QuarantineStatus, json: boolean | undefined): void {
  const { since, reason, count, runs } = status;
  if (json) return printJson(status);
  if (since === null && count === 0) return print('There is no quarantine.');
  if (since !== null) print(`In quarantine since ${shortTime(since)}. ${reason}`);
  print(
    `Calls that are not repeatable wait for a person in ${runsOf(count)}${since ? ', and in those that triggers start' : ''}.`,
  );
  if (count === 0) return;
  printList(runs, false, '', {
    RUN: (run) => run.id,
    NAMESPACE: (run) => run.namespace,
    WORKFLOW: (run) => run.workflow_id,
    'STARTED BY': (run) => run.started_by,
    'WAITS FOR': (run) => run.waits_for.join(',') || null,
  });
  if (count > runs.length) print(`… and ${count - runs.length} more.`);
  print('\nAny of them may have made its next calls already, also one that waits for an approval or for nothing.');
  print('Look each up in the systems that it calls before you release it: a release lets all its calls be made.');
}

function runsOf(count: number): string {
  return count === 1 ? '1 run' : `${count} runs`;
}
