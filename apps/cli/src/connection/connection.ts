import type { Client, RunSummary } from '@belay/client';

/** A connection to the API of a running server or of an embedded stack. */
export interface Connection {
  readonly client: Client;
  /** The stack runs inside this command, and stops with it. */
  readonly isEmbedded: boolean;
  /** The key is the first admin key, under which the operator's files count as trusted. */
  readonly isOperator: boolean;
  /** Makes an embedded stack drive the run, with its ancestors and descendants, until the command exits. */
  keepMoving(run: Pick<RunSummary, 'id'> & Partial<Pick<RunSummary, 'root_id'>>): void;
  [Symbol.asyncDispose](): Promise<void>;
}

/** What a command needs to follow a run and say what to do next. */
export type RunSource = Pick<Connection, 'client' | 'isEmbedded'>;
