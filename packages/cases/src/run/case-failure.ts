import type { DocumentPath } from '@belay/workflow-model';

/** Why a case fails, and the part of the case that it is about. */
export interface Mismatch {
  readonly at: DocumentPath;
  readonly message: string;
}

/** The case cannot go on. It is not a failure of the run, so no `on_error` may catch it. */
export class CaseFailure extends Error implements Mismatch {
  readonly at: DocumentPath;

  constructor(at: DocumentPath, message: string) {
    super(message);
    this.at = at;
  }
}
