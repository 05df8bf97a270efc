import {
  BelayError,
  type Checking,
  checkShape,
  type DocumentLimits,
  type Findings,
  type Json,
  type Plan,
  type ReadOptions,
  Report,
  readDocument,
  weigh,
} from '@belay/workflow-model';
import { readCases } from './read-cases.ts';
import { fileSchema } from './schema.ts';
import type { TestCase } from './test-case.ts';

/** A test file before its workflow is loaded. */
export interface TestFile {
  /** The decoded text, which positions refer to. */
  readonly text: string;
  /** Null when there are errors. */
  readonly content: {
    readonly workflow: { readonly path: string } | { readonly source: string };
    readonly cases: readonly Json[];
    readonly checking: Checking;
  } | null;
  /** The errors and warnings so far. It is a function because `readCases` adds more later. */
  readonly findings: () => Findings;
}

/** An unknown key is an error, since a misspelt expectation would let a case pass. */
export function readTestFile(source: string | Uint8Array, options: ReadOptions = {}): TestFile {
  const { text, document, errors, warnings } = readDocument(source, options);
  if (!document) return { text, content: null, findings: () => ({ errors, warnings }) };
  const report = new Report(options.file);
  const checking: Checking = { document, report, unknownKeys: 'error' };
  const findings = () => ({ errors: report.findings().errors, warnings });
  const file = checkShape(checking, fileSchema, document.value);
  if (!file) return { text, content: null, findings };
  const { workflow: path, source: inline, cases } = file;
  if (path !== undefined && inline === undefined)
    return { text, content: { workflow: { path }, cases, checking }, findings };
  if (path === undefined && inline !== undefined)
    return { text, content: { workflow: { source: inline }, cases, checking }, findings };
  report.error(document.locate(['source'], 'key'), {
    code: 'no_workflow',
    message: 'A test file needs either "workflow" or "source".',
    hint: "Name the workflow's file, as in workflow: ./refund.yaml",
  });
  return { text, content: null, findings };
}

/** For cases that come as data, and not in a file. */
export function readCaseList(plan: Plan, cases: Json, limits?: Partial<DocumentLimits>): TestCase[] {
  if (!Number.isFinite(weigh(cases))) throw new BelayError('invalid_cases', 'The cases nest too deeply.');
  const { content, findings } = readTestFile(JSON.stringify({ source: '', cases }), { limits });
  const read = content ? readCases(content.checking, plan, content.cases) : [];
  const { errors: diagnostics } = findings();
  if (diagnostics.length > 0) throw new BelayError('invalid_cases', 'The cases have errors.', { diagnostics });
  return read;
}
