import { runCases, type TestReport } from '@belay/cases';
import type { Settings } from '@belay/settings';
import type { Diagnostic } from '@belay/workflow-model';
import type { Lock } from '@belay/workflow-model/lock';
import { printDiagnostics } from '../terminal/output.ts';
import { loadTestFile } from './load-test-file.ts';

export interface FileResult extends TestReport {
  readonly file: string;
  /** What kept its cases from running. */
  readonly errors: readonly Diagnostic[];
}

export interface Totals {
  readonly passed: number;
  readonly failed: number;
  /** The files whose cases could not be run. */
  readonly errors: number;
}

export async function runTestFile(
  file: string,
  settings: Settings,
  lock: Lock | undefined,
  shows: boolean,
): Promise<FileResult> {
  const { runnable, findings } = await loadTestFile(file, settings);
  if (shows) for (const { source, ...found } of findings) printDiagnostics(found, source || undefined);
  const errors = findings.flatMap((found) => found.errors);
  if (!runnable) return { file, passed: 0, failed: 0, cases: [], unreached: [], errors };
  return { file, ...(await runCases(runnable.plan, runnable.cases, { settings, lock })), errors };
}

export function totalsOf(files: readonly FileResult[]): Totals {
  return {
    passed: files.reduce((sum, { passed }) => sum + passed, 0),
    failed: files.reduce((sum, { failed }) => sum + failed, 0),
    errors: files.filter(({ errors }) => errors.length > 0).length,
  };
}
