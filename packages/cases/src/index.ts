export { readCases } from './file/read-cases.ts';
export { readTestFile, type TestFile } from './file/read-test-file.ts';
export { testJsonSchema } from './file/schema.ts';
export { RecordedRun } from './recorded/recorded-run.ts';
export { writeCase } from './recorded/write-case.ts';
export { type CaseResult, type RunOptions, runCases, type TestReport } from './run/run-cases.ts';
export type { CaseSettings } from './run/settings.ts';
export { testWorkflow } from './test-workflow.ts';
