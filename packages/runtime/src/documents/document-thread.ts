// The entry of the threads that `DocumentWork` starts. It has the jobs on documents, and those that always need a thread.

import { type CaseSettings, RecordedRun, testWorkflow, writeCase } from '@belay/cases';
import { BelayError, type Diagnostic, type Json, type JsonObject, type Plan } from '@belay/workflow-model';
import { decodeEvents } from '../journal/entry-codec.ts';
import { DOCUMENT_JOBS, type DocumentInput } from './document-jobs.ts';

interface Recording {
  readonly name: string;
  readonly plan: Plan;
  /** As JSON. */
  readonly input: string;
  readonly entries: readonly Parameters<typeof decodeEvents>[0][];
  readonly status: string;
  readonly caller?: JsonObject | undefined;
  readonly settings: CaseSettings;
}

const JOBS = {
  ...DOCUMENT_JOBS,

  test: ({ settings, ...test }: { source: string; cases: Json; settings: CaseSettings }) =>
    testWorkflow(test, { settings }),

  async upgrade({ source, ...options }: DocumentInput) {
    const { upgradeWorkflow } = await import('@belay/workflow-model/upgrade');
    return upgradeWorkflow(source, options);
  },

  /** Null if the journal does not lead to the given status. */
  async writeCase({ name, plan, input, entries, status, settings, caller }: Recording) {
    const given: JsonObject = JSON.parse(input);
    const recorded = new RecordedRun(plan, given);
    recorded.caller = caller;
    for (const entry of entries) for (const event of decodeEvents(entry)) recorded.replay(event);
    return recorded.state.status === status ? writeCase(recorded, name, { settings }) : null;
  },
};

export type JobName = keyof typeof JOBS;
export type JobInput<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
export type JobResult<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

export type JobReply =
  /** A result travels as JSON, since the event loop parses that faster than it rebuilds a structured clone. */
  | { readonly json: string }
  /** A thrown error would lose its code on the way. */
  | { readonly code: string; readonly message: string; readonly diagnostics: readonly Diagnostic[] };

export default async function runJob({ name, input }: { name: JobName; input: never }): Promise<JobReply> {
  try {
    return { json: JSON.stringify(await JOBS[name](input)) };
  } catch (error) {
    if (!(error instanceof BelayError)) throw error;
    return { code: error.code, message: error.message, diagnostics: error.diagnostics };
  }
}
