import type { RunUpdate } from '@belay/client';
import { asText, CHAT_STEPS, isJsonList, isJsonObject, type Json, printable } from '@belay/workflow-model';
import { tell } from '../terminal/output.ts';

type StepUpdate = Exclude<RunUpdate, { type: 'run_status' }>;

const LONGEST_ARGUMENTS = 200;

/** Shows a chat: the model's words on standard output, and all else on standard error. */
export class Transcript {
  /** Whether some message got no proper answer. */
  hasFailures = false;
  /** What has been printed of the current turn. */
  #said = '';

  show(update: StepUpdate): void {
    if (update.step === CHAT_STEPS.user) return;
    if (update.step === CHAT_STEPS.assistant) this.#showTurn(update);
    else showCall(update);
  }

  #showTurn(update: StepUpdate): void {
    if (update.type === 'token') return this.#say(update.text);
    if (update.type === 'step_retrying') {
      const note = this.#said === '' ? '' : ' The text above does not count.';
      this.#endTurn();
      return tell(`  ↻ ${update.reason}${note}`, 'yellow');
    }
    if (update.type !== 'step_ended') return;
    const { text, failure, tool_calls: calls, postponed } = fieldsOf(update.output);
    // A drop gives only its note.
    const shortened = typeof update.output === 'string' ? update.output : postponed;
    if (shortened) {
      this.#endTurn();
      return tell(`  … ${asText(shortened)}`, 'dim');
    }
    if (typeof text === 'string') {
      // Streamed tokens may be lost, so print whatever they missed of the recorded text.
      if (!text.startsWith(this.#said)) this.#endTurn();
      this.#say(text.slice(this.#said.length));
    }
    this.#endTurn();
    for (const { problem } of (isJsonList(calls) ? calls : []).map(fieldsOf))
      if (problem) tell(`  ✗ ${asText(problem)}`, 'red');
    const reason = update.status === 'failed' ? update.error?.message : fieldsOf(failure).message;
    if (!reason) return;
    this.hasFailures = true;
    tell(`  ✗ ${asText(reason)}`, 'red');
  }

  #say(text: string): void {
    this.#said += text;
    process.stdout.write(printable(text.replaceAll('\r', '')));
  }

  #endTurn(): void {
    if (this.#said !== '' && !this.#said.endsWith('\n')) process.stdout.write('\n');
    this.#said = '';
  }
}

function showCall(update: StepUpdate): void {
  const { step } = update;
  if (update.type === 'step_started' && update.target?.kind === 'tool') {
    const values = JSON.stringify(update.input);
    const shown = values.length > LONGEST_ARGUMENTS ? `${values.slice(0, LONGEST_ARGUMENTS).toWellFormed()}…` : values;
    const { dangerous } = update.target;
    tell(`  → ${step}${dangerous ? ' (dangerous)' : ''} ${shown}`, dangerous ? 'yellow' : 'dim');
  }
  if (update.type === 'step_retrying') tell(`  ↻ ${step}: ${update.reason}`, 'yellow');
  if (update.type === 'progress' && update.message) tell(`    ${update.message}`, 'dim');
  if (update.type !== 'step_ended' || step === CHAT_STEPS.start) return;
  if (step === CHAT_STEPS.order)
    tell(
      update.error ? `  ✗ ${update.error.message}` : `  ! ${asText(update.output)}`,
      update.error ? 'red' : 'yellow',
    );
  else if (update.status === 'completed') tell(`  ✓ ${step}`, 'green');
  else tell(`  ✗ ${step}: ${update.error?.message ?? 'cancelled'}`, 'red');
}

function fieldsOf(value: Json | undefined): Readonly<Record<string, Json | undefined>> {
  return isJsonObject(value) ? value : {};
}
