import { errorCode, messageOf } from '@belay/workflow-model';
import type { Failure } from '../failure.ts';
import { NeverConnected } from './http-client.ts';

/** For a request that got no whole answer. Only one that never had a connection is known to have had no effect. */
export function explainBreak(error: unknown, source: string): Failure {
  if (error instanceof NeverConnected) {
    const message = `${source} cannot be reached (${error.message}). Check that it is running, and its url.`;
    return { kind: 'not_sent', message };
  }
  return { kind: 'interrupted', message: `${source} broke the connection (${errorCode(error) ?? messageOf(error)}).` };
}
