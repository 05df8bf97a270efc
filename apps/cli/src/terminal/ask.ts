import { createInterface } from 'node:readline/promises';
import type { WorkItem } from '@belay/client';
import { isJsonObject, type Json, parseJson } from '@belay/workflow-model';
import { howToConsent, placeOf, tell } from './output.ts';

type Question = (prompt: string) => Promise<string>;

export function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/**
 * A work item's heading. It names a child run's id, since two children may wait at the same path with the same prompt.
 */
export function headline(item: WorkItem, runId: string): string {
  return `${placeOf(item)}${item.run_id === runId ? '' : ` (in the child run ${item.run_id})`}: ${item.prompt}`;
}

/** The answer to a work item, or undefined if the person leaves it for later. Rejects when the signal fires. */
export async function askAbout(
  item: WorkItem,
  runId: string,
  isEmbedded: boolean,
  signal: AbortSignal,
): Promise<Json | undefined> {
  tell(`\n${headline(item, runId)}`, 'bold');
  if (item.kind === 'authorization') {
    tell(howToConsent(item, isEmbedded).join('\n'));
    return undefined;
  }
  if (item.data !== null) tell(JSON.stringify(item.data, null, 2));
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new AbortController();
  terminal.on('SIGINT', () => process.emit('SIGINT', 'SIGINT'));
  terminal.on('close', () => closed.abort());
  const question: Question = async (prompt) =>
    (await terminal.question(prompt, { signal: AbortSignal.any([signal, closed.signal]) })).trim();
  try {
    if (item.kind === 'approval') return await askForApproval(question, item);
    return item.kind === 'input' ? await askForInput(question, item) : await askForResolution(question);
  } catch (error) {
    if (signal.aborted || !closed.signal.aborted) throw error;
    return undefined;
  } finally {
    terminal.close();
  }
}

async function askForApproval(question: Question, { schema }: WorkItem): Promise<Json | undefined> {
  const editable = isJsonObject(schema) && isJsonObject(schema.properties) && 'arguments' in schema.properties;
  const choice = await choose(question, 'Approve?', ['yes', 'no', ...(editable ? ['edit'] : []), 'later']);
  if (choice === 'edit')
    return { approved: true, arguments: await askForJson(question, 'The arguments to approve, as JSON: ') };
  if (choice !== 'no') return choice === 'yes' ? { approved: true } : undefined;
  const comment = await question('Reason (optional): ');
  return comment === '' ? { approved: false } : { approved: false, comment };
}

async function askForResolution(question: Question): Promise<Json | undefined> {
  const choice = await choose(question, 'What now?', ['retry', 'fail', 'give the result', 'later']);
  if (choice === 'give the result')
    return { resolution: 'result', result: await askForJson(question, "The call's result, as JSON: ") };
  return choice === 'later' ? undefined : { resolution: choice };
}

async function askForInput(question: Question, { schema }: WorkItem): Promise<Json | undefined> {
  if (isJsonObject(schema) && Object.keys(schema).length > 0)
    tell(`The answer must fit ${JSON.stringify(schema)}`, 'dim');
  const text = await question('Your answer, as JSON or plain text (nothing leaves it for later): ');
  if (text === '') return undefined;
  const value = isJsonObject(schema) && schema.type === 'string' && !text.startsWith('"') ? undefined : parseJson(text);
  return value === undefined ? text : value;
}

/** There is no default, so a stray Enter approves nothing. */
async function choose(question: Question, lead: string, choices: readonly string[]): Promise<string> {
  const menu = choices.map((choice) => `[${choice[0]}]${choice.slice(1)}`).join(', ');
  for (;;) {
    const reply = (await question(`${lead} ${menu}: `)).toLowerCase();
    const chosen = choices.find((choice) => reply !== '' && choice.startsWith(reply));
    if (chosen) return chosen;
  }
}

async function askForJson(question: Question, prompt: string): Promise<Json> {
  for (;;) {
    const value = parseJson(await question(prompt));
    if (value !== undefined) return value;
    tell('That is not JSON. Text needs double quotes around it.', 'yellow');
  }
}
