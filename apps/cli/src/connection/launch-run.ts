import { ApiError, type Client, type Launched, type WorkflowChoice } from '@belay/client';
import { BelayError, didYouMean, type Json } from '@belay/workflow-model';
import { showingRefusal, type WorkflowFile } from '../files/workflow-file.ts';
import { refuseIfStopping, stopSignal } from '../stack/stop-signal.ts';
import { printDiagnostics } from '../terminal/output.ts';
import type { Connection } from './connection.ts';

type ApiCaller = Pick<Connection, 'client' | 'isOperator'>;

/** Starts a file, or the registered workflow with that id. Null if the server refused the file, and why has been shown. */
export async function launchRun(
  caller: ApiCaller,
  workflow: WorkflowFile | string,
  input?: Json,
  job?: string,
  labels?: Readonly<Record<string, string>>,
): Promise<Launched | null> {
  const { client, isOperator } = caller;
  await checkFirst(caller, workflow);
  const trust = typeof workflow === 'string' ? {} : { trusted: isOperator };
  return startingWorkflow(client, workflow, (choice) => client.runs.launch({ ...choice, input, job, labels }, trust));
}

/**
 * Calls `start` with a file's source or a workflow's id. If the server refuses the file, it prints the diagnostics and
 * gives null. If the id is unknown, the error suggests a similar one.
 */
export async function startingWorkflow<Started>(
  client: Client,
  workflow: Pick<WorkflowFile, 'path' | 'source'> | string,
  start: (choice: WorkflowChoice) => Promise<Started>,
): Promise<Started | null> {
  refuseIfStopping();
  if (typeof workflow !== 'string') return showingRefusal(workflow, start({ source: workflow.source }));
  try {
    return await start({ workflow_id: workflow });
  } catch (error) {
    throw error instanceof ApiError && error.code === 'not_found'
      ? await withSuggestion(client, workflow, error)
      : error;
  }
}

/**
 * Validates the workflow before the launch, to print its warnings early. A launch gives them only once the run is under
 * way, and waits only briefly for MCP servers. Validation waits longer, can be interrupted, and also checks arguments
 * against the tools' schemas. Errors are ignored here, since the launch reports them.
 */
async function checkFirst({ client, isOperator }: ApiCaller, workflow: WorkflowFile | string): Promise<void> {
  try {
    const {
      source,
      path,
      warnings: shown,
    } = typeof workflow === 'string'
      ? { source: (await client.workflows.get(workflow)).source, path: workflow, warnings: [] }
      : workflow;
    const { warnings } = await client.workflows.validate(source, { trusted: isOperator, signal: stopSignal() });
    // Leave out the warnings that were shown already, and those that the run raises itself: a server that is down, and
    // judgements.
    const news = warnings.filter(
      ({ code, path: at }) =>
        code !== 'server_down' && code !== 'judgement' && !shown.some((old) => old.code === code && old.path === at),
    );
    printDiagnostics({ errors: [], warnings: news }, source, path);
  } catch (error) {
    if (!(error instanceof BelayError) && !stopSignal().aborted) throw error;
  }
}

async function withSuggestion(client: Client, id: string, error: ApiError): Promise<BelayError> {
  const known = await Array.fromAsync(client.workflows.list()).catch(() => []);
  const ids = known.map((workflow) => workflow.id);
  const hint = didYouMean(id, ids) ?? 'See belay workflows list, or give the path of a file.';
  return new BelayError(error.code, `${error.message} ${hint}`, { cause: error });
}
