import type { RunUpdate } from '@belay/client';
import { asText, describeEvent, describeShortening, isJsonObject } from '@belay/workflow-model';
import { tell, tellPart } from './output.ts';
import { TeamNames } from './team-names.ts';

const MARGIN = '    │ ';
const LONGEST_MESSAGE = 100;

/** Prints a line for each thing that happens in a run. */
export class Progress {
  readonly #startedAt = new Map<string, number>();
  readonly #repeats = new Repeats();
  readonly #names = new TeamNames();
  /** The path whose streamed text is on the last line, which has no line break yet. */
  #speaker: string | undefined;
  /** The path that the last line was about. */
  #subject: string | undefined;
  /** The last line's warning. A retry that follows for the same reason does not repeat it. */
  #warning: string | undefined;
  /** The paths of the model turns under way. */
  readonly #turns = new Set<string>();
  #held: RunUpdate[] | undefined;
  readonly #since: number;

  constructor(since = 0) {
    this.#since = since;
  }

  /** Buffers progress lines while a question is on the terminal, and prints them afterwards. */
  async holdDuring(question: () => Promise<void>): Promise<void> {
    this.#endLine();
    const held: RunUpdate[] = [];
    this.#held = held;
    try {
      await question();
    } finally {
      this.#held = undefined;
      for (const update of held) this.show(update);
    }
  }

  show(update: RunUpdate): void {
    if (this.#held) this.#held.push(update);
    else this.#print(update);
  }

  #print(update: RunUpdate): void {
    if (update.type === 'run_status') return this.#endLine();
    const at = Date.parse(update.timestamp);
    if (update.type === 'step_started') this.#startedAt.set(update.path, at);
    const startedAt = this.#startedAt.get(update.path) ?? at;
    if (update.type === 'step_ended') this.#startedAt.delete(update.path);
    if (update.type === 'step_started' && update.target?.kind === 'model') this.#turns.add(update.path);
    const endsTurn = update.type === 'step_ended' && this.#turns.delete(update.path);
    const name = this.#names.nameOf(update);
    if (at < this.#since) return;
    const verdict = this.#repeats.judge(update);
    if (verdict === 'hide') return;
    if (update.type === 'token') return this.#showText(update.path, name, update.text);
    this.#endLine();
    if (verdict === 'announce')
      tell(`  … ${update.step} has run ${VISITS_IN_FULL} times, and is now shown at most once a second`, 'dim');
    const warned = this.#subject === update.path ? this.#warning : undefined;
    this.#warning = update.type === 'step_warned' ? update.message : undefined;
    this.#subject = update.path;
    switch (update.type) {
      case 'step_started':
        return tell(`  → ${name}${describeStart(update)}`, 'dim');
      case 'progress': {
        const amount = update.total === undefined ? update.progress : `${update.progress}/${update.total}`;
        return tell(`    ${name}: ${amount} ${update.message ?? ''}`.trimEnd(), 'dim');
      }
      case 'step_retrying':
        return tell(
          `  ↻ ${name}: attempt ${update.attempt}${update.delay_ms > 0 ? ` in ${duration(update.delay_ms)}` : ''}.${update.reason === warned ? '' : ` ${update.reason}`}`,
          'yellow',
        );
      case 'step_ended': {
        const took = update.reused ? 'reused' : update.reconciled ? 'reconciled' : duration(at - startedAt);
        const { correction, failure } = endsTurn && isJsonObject(update.output) ? update.output : {};
        if (correction && isJsonObject(failure))
          return tell(`  ! ${name} is sent back (${took}). ${asText(failure.message ?? '')}`, 'yellow');
        const shortened = describeShortening(update.step, update.path, update.output);
        if (shortened) return tell(`  … ${name} (${took}): ${shortened}`, 'dim');
        if (update.status === 'completed') return tell(`  ✓ ${name} (${took})`, 'green');
        return update.status === 'failed'
          ? tell(`  ✗ ${name} failed (${took})`, 'red')
          : tell(`  - ${name} cancelled`, 'yellow');
      }
      case 'step_undone':
        return tell(`  ↩ ${name} is undone`, 'yellow');
      case 'event_awaited':
        return tell(`  ? ${name} is waiting for ${describeEvent(update.event)}`, 'cyan');
      case 'work_item_opened':
        return tell(`  ? ${name} is waiting for someone`, 'cyan');
      case 'work_item_closed':
        return tell(
          `    ${name}: ${update.by === null ? `the work item is ${update.status}` : `answered by ${update.by}`}`,
          'dim',
        );
      case 'step_probed':
      case 'step_warned':
        return tell(`  ! ${name}: ${update.message}`, 'yellow');
      case 'step_judged':
        return tell(`    ${name}: ${update.verdict} (policy ${update.rules.join(', ')})`, 'dim');
      case 'step_edited':
        return tell(`    ${name}: the approver changed the arguments`, 'dim');
      case 'tokens_discarded':
        return tell(`    ${name}: the text above was cut off, and does not count`, 'yellow');
    }
  }

  #showText(path: string, name: string, text: string): void {
    if (this.#speaker !== path) {
      this.#endLine();
      if (this.#subject !== path) tell(`    ${name}:`, 'dim');
      tellPart(MARGIN);
    }
    this.#speaker = this.#subject = path;
    tellPart(text.replaceAll(/\r?\n/g, `\n${MARGIN}`));
  }

  #endLine(): void {
    if (this.#speaker !== undefined) tell('');
    this.#speaker = undefined;
  }
}

function describeStart({ target, agent, input }: Extract<RunUpdate, { type: 'step_started' }>): string {
  if (!target && agent !== undefined && isJsonObject(input)) {
    const message = JSON.stringify(input.message);
    return `: ${message.length > LONGEST_MESSAGE ? `${message.slice(0, LONGEST_MESSAGE)}…` : message}`;
  }
  if (target?.kind === 'workflow') return ` (workflow ${target.workflow})`;
  if (target?.kind === 'tool') return ` (${target.server}.${target.tool}${target.dangerous ? ', dangerous' : ''})`;
  return target?.kind === 'service' ? ` (${target.service}.${target.method})` : '';
}

function duration(ms: number): string {
  return ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;
}

const VISITS_IN_FULL = 100;
const PAUSE_MS = 1000;

type StepUpdate = Extract<RunUpdate, { path: string }>;

/** Thins out the steps that run again and again, so that a long loop does not flood a terminal or a log. */
class Repeats {
  readonly #steps = new Map<string, { visits: number; shownAt: number }>();
  readonly #hiddenPaths = new Set<string>();

  /**
   * Whether to print an update. `announce` is given once for a step, at the first visit after those that are shown in
   * full.
   */
  judge(update: StepUpdate): 'show' | 'hide' | 'announce' {
    if (update.type === 'step_started') return this.#visit(update);
    const isHidden = this.#hiddenPaths.has(update.path);
    // A hidden visit that opens a work item is shown from then on, so that whoever is asked can follow it.
    if (update.type === 'step_ended' || update.type === 'work_item_opened') this.#hiddenPaths.delete(update.path);
    return isHidden && update.type !== 'work_item_opened' ? 'hide' : 'show';
  }

  #visit({ step, path, timestamp }: StepUpdate): 'show' | 'hide' | 'announce' {
    const seen = this.#steps.get(step) ?? { visits: 0, shownAt: 0 };
    this.#steps.set(step, seen);
    const at = Date.parse(timestamp);
    seen.visits += 1;
    if (seen.visits > VISITS_IN_FULL + 1 && at - seen.shownAt < PAUSE_MS) {
      this.#hiddenPaths.add(path);
      return 'hide';
    }
    seen.shownAt = at;
    return seen.visits === VISITS_IN_FULL + 1 ? 'announce' : 'show';
  }
}
