import type { RunUpdate } from '@belay/client';
import { tell } from './output.ts';

/** Prints a line for each thing that happens in a run. */
export class Progress {
  readonly #startedAt = new Map<string, number>();

  show(update: RunUpdate): void {
    if (update.type === 'run_status') return;
    const name = update.path || update.step;
    const at = Date.parse(update.timestamp);
    switch (update.type) {
      case 'step_started':
        this.#startedAt.set(update.path, at);
        return tell(`  → ${name}`, 'dim');
      case 'progress': {
        const amount = update.total === undefined ? update.progress : `${update.progress}/${update.total}`;
        return tell(`    ${name}: ${amount} ${update.message ?? ''}`.trimEnd(), 'dim');
      }
      case 'step_retrying':
        return tell(
          `  ↻ ${name}: attempt ${update.attempt} in ${duration(update.delay_ms)}. ${update.reason}`,
          'yellow',
        );
      case 'step_ended': {
        const took = duration(at - (this.#startedAt.get(update.path) ?? at));
        this.#startedAt.delete(update.path);
        if (update.status === 'completed') return tell(`  ✓ ${name} (${took})`, 'green');
        return update.status === 'failed'
          ? tell(`  ✗ ${name} failed (${took})`, 'red')
          : tell(`  - ${name} cancelled`, 'yellow');
      }
      case 'work_item_opened':
        return tell(`  ? ${name} is waiting for someone`, 'cyan');
      case 'work_item_closed':
        return tell(
          `    ${name}: ${update.by === null ? `the work item is ${update.status}` : `answered by ${update.by}`}`,
          'dim',
        );
      case 'step_edited':
        return tell(`    ${name}: the approver changed the arguments`, 'dim');
    }
  }
}

function duration(ms: number): string {
  return ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;
}
