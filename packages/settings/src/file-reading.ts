import type { Checking, DocumentPath, Problem } from '@belay/workflow-model';
import type { Environment } from './environment.ts';
import type { Secrets } from './secrets.ts';

/** What the entries of belay.yaml, or of a file that it imports, are read with. */
export interface FileReading {
  readonly checking: Checking;
  readonly folder: string;
  readonly workspaceFolder: string;
  readonly env: Environment;
  /** False for commands that start no server: a variable that is not set then stays as it was written. */
  readonly needsVariables: boolean;
  readonly secrets: Secrets;
}

/** Reports an error at an entry's value, or at its key. */
export function complain({ checking }: FileReading, at: DocumentPath, problem: Problem, part?: 'key'): undefined {
  checking.report.error(checking.document.locate(at, part), problem);
}
