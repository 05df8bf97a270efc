import type { Run, WorkItem } from '@belay/client';
import { describeBudget, describeEvent, formatCost } from '@belay/workflow-model';
import type { RunSource } from '../connection/connection.ts';
import { headline } from './ask.ts';
import { howToConsent, printJson, tell } from './output.ts';

const LONGEST_DATA = 2000;

/** Prints a run's status, and the command to run next. */
export async function summarise({ client, isEmbedded }: RunSource, run: Run): Promise<void> {
  for (const line of describeSpending(run)) tell(line, 'dim');
  if (run.status === 'completed') {
    tell(`Run ${run.id} completed.`, 'bold');
    return printJson(run.output);
  }
  if (run.error)
    return tell(
      `Run ${run.id} failed${run.error.step === null ? '' : ` at ${run.error.step}`}: ${run.error.message}${run.compensation ? `\n${describeUndoing(run).trim()}` : ''}`,
      'red',
    );
  if (run.status === 'cancelled') return tell(`Run ${run.id} was cancelled.${describeUndoing(run)}`, 'yellow');
  if (run.status !== 'waiting')
    return tell(`Run ${run.id} is still ${run.status}. Follow it with: belay runs watch ${run.id}`);
  const items = await Array.fromAsync(client.workItems.list({ run_id: run.id }));
  const events = run.steps.flatMap(({ id, status, event }) => (event && status === 'waiting' ? [{ id, event }] : []));
  tell(`Run ${run.id} is waiting for ${items.length > 0 ? 'someone' : 'an event'}:`, 'bold');
  for (const { id, event } of events)
    tell(`  ${id} waits for ${describeEvent(event)}. Send it with: ${commandToSend(event)}`);
  if (items.length + events.length === 0) tell('  A child run waits for it. Find that with: belay runs list');
  for (const item of items) {
    tell(`  ${headline(item, run.id)}`);
    const lines =
      item.kind === 'authorization'
        ? [...howToConsent(item, isEmbedded), `Or decline, which fails the step: belay items reject ${item.id}`]
        : [...dataOf(item), ...answersTo(item).map((words) => `belay items ${words}`)];
    for (const line of lines) tell(`    ${line}`);
  }
}

/**
 * A work item's data is printed in full or not at all, since nobody should approve arguments that they saw only part
 * of.
 */
function dataOf({ id, data }: WorkItem): string[] {
  if (data === null) return [];
  const text = JSON.stringify(data);
  return [text.length > LONGEST_DATA ? `Its data is long. Read it with: belay items show ${id}` : text];
}

function answersTo({ id, kind }: WorkItem): string[] {
  if (kind === 'approval') return [`approve ${id}`, `reject ${id}`];
  if (kind === 'input') return [`complete ${id} --output JSON`];
  const resolutions = ['"retry"', '"fail"', '"result", "result": JSON'];
  return resolutions.map((resolution) => `complete ${id} --output '{"resolution": ${resolution}}'`);
}

/** A sentence to follow another, or nothing. */
export function describeUndoing({ id, compensation }: Run): string {
  if (!compensation) return '';
  return compensation.status === 'completed'
    ? ' Its compensations were made.'
    : ` Not all of it was undone. See: belay runs show ${id}`;
}

export function describeQueue({ key, limit, held_by: holders = [] }: NonNullable<Run['queued_for']>): string {
  const which = key === null ? 'of this workflow' : `with the key ${JSON.stringify(key)}`;
  const behind = holders.length > 0 ? ` Under way: ${holders.join(', ')}.` : '';
  return `At most ${limit} ${limit === 1 ? 'run' : 'runs'} ${which} may be under way.${behind}`;
}

/** A name or a key comes from a run's data, so one that a shell might interpret is left for the reader to fill in. */
function commandToSend({ name, key }: NonNullable<Run['steps'][number]['event']>): string {
  const word = (text: string, placeholder: string) => (/^\w[\w.:/@-]*$/.test(text) ? text : placeholder);
  return `belay events send ${word(name, 'NAME')}${key === null ? '' : ` --key ${word(key, 'KEY')}`}`;
}

export function describeSpending({ usage, budget }: Run): string[] {
  return [
    ...(usage?.cost === undefined ? [] : [`Cost: ${formatCost(usage.cost)}`]),
    ...(budget ? [`Budget: ${describeBudget(budget)}`] : []),
  ];
}
