import { relative } from 'node:path';
import { readCases, readTestFile, type TestFile } from '@belay/cases';
import type { Settings } from '@belay/settings';
import { BelayError, compileWorkflow, type Findings, type Plan } from '@belay/workflow-model';
import { readUserFile, unreadableFile } from '../files/user-files.ts';
import type { InspectedFile } from '../files/workflow-file.ts';
import { findWorkflow } from './find-files.ts';

interface LoadedTestFile {
  readonly runnable: { readonly plan: Plan; readonly cases: ReturnType<typeof readCases> } | null;
  /** The test file's, then its workflow's errors, each with the text that they point into. */
  readonly findings: (Findings & { readonly source: string })[];
}

/** Checks a test file for `belay validate`, since a glob that matches a folder's workflows matches their tests too. */
export async function checkTestFile(path: string, settings: Settings): Promise<InspectedFile> {
  const [own, workflow] = (await loadTestFile(path, settings)).findings;
  const { errors = [], warnings = [], source = '' } = own ?? {};
  const file = { path, plan: null, definition: null, inspection: null, warnings };
  // With errors from the workflow there is no code frame, since the errors then point into two different texts.
  return workflow ? { ...file, source: '', errors: [...errors, ...workflow.errors] } : { ...file, source, errors };
}

export async function loadTestFile(file: string, settings: Settings): Promise<LoadedTestFile> {
  const limits = settings.limits.document;
  const bytes = await readUserFile(file, limits.bytes).catch(reasonOf);
  if (typeof bytes === 'string') {
    return { runnable: null, findings: [{ errors: [unreadableFile(file, bytes)], warnings: [], source: '' }] };
  }
  const { content, text, findings: found } = readTestFile(bytes, { file, limits });
  const workflow = content && (await loadWorkflow(content, file, settings));
  const plan = workflow?.plan;
  const cases = content && plan ? readCases(content.checking, plan, content.cases) : [];
  const findings: LoadedTestFile['findings'] = [{ ...found(), source: text }];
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
