import { relative } from 'node:path';
import { readCases, readTestFile, runCases, type TestFile, type TestReport } from '@belay/cases';
import type { Settings } from '@belay/platform/settings';
import { BelayError, compileWorkflow, type Diagnostic, type Findings } from '@belay/workflow-model';
import type { Lock } from '@belay/workflow-model/lock';
import { readUserFile } from '../files/read-user-file.ts';
import type { InspectedFile } from '../files/workflow-file.ts';
import { printDiagnostics } from '../terminal/output.ts';
import { findWorkflow } from './find-files.ts';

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

/** For `belay validate`, since a pattern that takes in a folder's workflows takes in their tests too. */
export async function checkTestFile(path: string, settings: Settings): Promise<InspectedFile> {
  const [own, workflow] = (await loadTestFile(path, settings)).findings;
  const { errors = [], warnings = [], source = '' } = own ?? {};
  // A code frame is drawn from one text, and these errors point into another.
  if (workflow)
    return {
      path,
      source: '',
      plan: null,
      definition: null,
      inspection: null,
      errors: [...errors, ...workflow.errors],
      warnings,
    };
  return { path, source, plan: null, definition: null, inspection: null, errors, warnings };
}

/** The findings are the test file's, then its workflow's errors, each with the text that they point into. */
async function loadTestFile(file: string, settings: Settings) {
  const limits = settings.limits.document;
  const bytes = await readUserFile(file, limits.bytes).catch(reasonOf);
  if (typeof bytes === 'string') {
    const error = { code: 'unreadable_file', message: bytes, file, line: 1, column: 1, path: '', hint: null };
    return { runnable: null, findings: [{ errors: [error], warnings: [], source: '' }] };
  }
  const { content, text, findings: found } = readTestFile(bytes, { file, limits });
  const workflow = content && (await loadWorkflow(content, file, settings));
  const plan = workflow?.plan;
  const cases = content && plan ? readCases(content.checking, plan, content.cases) : [];
  const findings: (Findings & { source: string })[] = [{ ...found(), source: text }];
  if (workflow && !plan) findings.push({ errors: workflow.errors, warnings: [], source: workflow.source });
  return { runnable: plan && found().errors.length === 0 ? { plan, cases } : null, findings };
}

async function loadWorkflow(
  { workflow, checking }: NonNullable<TestFile['content']>,
  file: string,
  settings: Settings,
) {
  const limits = settings.limits.document;
  if ('source' in workflow) return compileWorkflow(workflow.source, { file: `${file} (source)`, limits });
  const path = relative('.', await findWorkflow(workflow.path, file, settings)) || '.';
  const bytes = await readUserFile(path === '-' ? './-' : path, limits.bytes).catch(reasonOf);
  if (typeof bytes !== 'string') return compileWorkflow(bytes, { file: path, limits });
  const problem = { code: 'unreadable_file', message: bytes, hint: 'The path is relative to the test file.' };
  checking.report.error(checking.document.locate(['workflow']), problem);
  return null;
}

function reasonOf(error: unknown): string {
  if (error instanceof BelayError) return error.message;
  throw error;
}

export function totalsOf(files: readonly FileResult[]): Totals {
  return {
    passed: files.reduce((sum, { passed }) => sum + passed, 0),
    failed: files.reduce((sum, { failed }) => sum + failed, 0),
    errors: files.filter(({ errors }) => errors.length > 0).length,
  };
}
