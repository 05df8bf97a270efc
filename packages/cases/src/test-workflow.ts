import { BelayError, compileWorkflow, type Json } from '@belay/workflow-model';
import { readCaseList } from './file/read-test-file.ts';
import { type RunOptions, runCases, type TestReport } from './run/run-cases.ts';

/**
 * Runs cases, written as in a test file, on a workflow's text. A workflow or a case that cannot be read is thrown as
 * `invalid_workflow` or `invalid_cases`, with diagnostics.
 */
export async function testWorkflow(
  { source, cases }: { readonly source: string; readonly cases: Json },
  options: RunOptions,
): Promise<TestReport> {
  const limits = options.settings.limits.document;
  const { plan, errors: diagnostics } = compileWorkflow(source, { limits });
  if (!plan) throw new BelayError('invalid_workflow', 'The workflow has errors.', { diagnostics });
  return runCases(plan, readCaseList(plan, cases, limits), options);
}
