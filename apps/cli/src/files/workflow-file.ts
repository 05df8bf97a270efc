import { existsSync, statSync } from 'node:fs';
import { ApiError } from '@belay/client';
import type { Settings } from '@belay/settings';
import { type Compilation, compileWorkflow } from '@belay/workflow-model';
import { type Inspection, inspectWorkflow } from '@belay/workflow-model/lock';
import { printDiagnostics } from '../terminal/output.ts';
import { readUserFile } from './user-files.ts';

export interface WorkflowFile extends Compilation {
  readonly path: string;
}

/** Whether the argument is a file rather than the id of a registered workflow. */
export function namesFile(given: string): boolean {
  return (
    given === '-' || /[\\/]|\.(jsonc?|ya?ml)$/i.test(given) || (existsSync(given) && !statSync(given).isDirectory())
  );
}

export async function loadWorkflowFile(path: string, settings: Settings, strict?: boolean): Promise<WorkflowFile> {
  const limits = settings.limits.document;
  return { path, ...compileWorkflow(await readUserFile(path, limits.bytes), { file: path, strict, limits }) };
}

export interface InspectedFile extends WorkflowFile {
  readonly inspection: Inspection | null;
}

export async function inspectWorkflowFile(path: string, settings: Settings, strict?: boolean): Promise<InspectedFile> {
  const limits = settings.limits.document;
  return { path, ...inspectWorkflow(await readUserFile(path, limits.bytes), { file: path, strict, limits }) };
}

/** Null if the server refused the file, whose problems have then been shown in place. */
export async function showingRefusal<Reply>(
  file: Pick<WorkflowFile, 'path' | 'source'>,
  request: Promise<Reply>,
): Promise<Reply | null> {
  try {
    return await request;
  } catch (error) {
    if (!(error instanceof ApiError) || error.code !== 'invalid_workflow') throw error;
    printDiagnostics({ errors: error.diagnostics, warnings: [] }, file.source, file.path);
    return null;
  }
}
