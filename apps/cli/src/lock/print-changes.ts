import type { LockChange } from '@belay/workflow-model/lock';
import { print } from '../terminal/output.ts';

/** The breaking ones come last, where they are seen. */
export function printChanges(changes: readonly LockChange[]): void {
  for (const { server, tool, message, breaks } of changes.toSorted(
    (a, b) => Math.sign(a.breaks.length) - Math.sign(b.breaks.length),
  )) {
    print(`${breaks.length > 0 ? 'breaking' : 'harmless'}  ${server}.${tool}: ${message}`);
    for (const { file, line, column, workflow, step, path, reason } of breaks) {
      const place = step === null ? path : `step ${JSON.stringify(step)}`;
      print(`  ${file}:${line}:${column}  workflow ${JSON.stringify(workflow)}, ${place}: ${reason}`);
    }
  }
}
