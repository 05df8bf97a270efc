import type { Client, RunSummary } from '@belay/client';

/** The API, wherever it is served. */
export interface Connection {
  readonly client: Client;
  /** The stack runs inside this command, and stops with it. */
  readonly isEmbedded: boolean;
  /** The key is the first admin key, under which the operator's files count as trusted. */
  readonly isOperator: boolean;
  /** Makes sure that the run and its family move for as long as the command lasts. */
  keepMoving(run: Pick<RunSummary, 'id'> & Partial<Pick<RunSummary, 'root_id'>>): void;
  [Symbol.asyncDispose](): Promise<void>;
}
