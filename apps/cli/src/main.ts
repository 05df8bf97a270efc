import { BelayError } from '@belay/workflow-model';
import { CommanderError } from 'commander';
import { EXIT, exitCodeFor } from './exit-codes.ts';
import { createProgram } from './program.ts';
import { isForcedExit } from './stack/stop-signal.ts';
import { printDiagnostics, tell } from './terminal/output.ts';

// Ignore write errors. A reader such as `head` may close the pipe early, and a server must keep running if its log
// reader exits.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = report(error);
}
// Everything has been closed or drained, and a library's leftover timer must not keep the process alive.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
process.exit();

function report(error: unknown): number {
  if (isForcedExit()) return EXIT.interrupted;
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.unusable;
  if (!(error instanceof BelayError)) {
    tell(`belay: unexpected fault: ${error instanceof Error ? error.stack : String(error)}`);
    return EXIT.failed;
  }
  if (error.code === 'invalid_workflow') printDiagnostics({ errors: error.diagnostics, warnings: [] });
  else tell(`belay: ${error.message}`);
  return exitCodeFor(error.code);
}
