// A client's cancel stops its call. A client that only goes away may come back for the result.
import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { BelayError } from '@belay/workflow-model';
import type { RequestId, Server } from '@modelcontextprotocol/server';
import type { Call } from '../../mcp/calls/call.ts';
import type { Connection } from '../../mcp/transport/connection.ts';

/** Most calls end sooner than this, and so never pay for a mailbox. */
const LISTEN_AFTER_MS = 50;
/** The pauses before each try at handing a cancel over, since its call may not be listening yet. */
const PAUSES_MS = [0, 75, 250, 1000];
/** How long a call listens after its stream has closed. A client that cancels may close it first. */
const LATE_CANCEL_MS = 2000;

/** Before 2026-07-28, a cancel over Streamable HTTP is a request of its own, which any gateway may get. */
export function passCancelsOn(server: Server, connection: Connection): void {
  if (connection.sessionId === undefined) return;
  server.setNotificationHandler('notifications/cancelled', async ({ params: { requestId } }) => {
    for (const ms of requestId === undefined ? [] : PAUSES_MS) {
      await sleep(ms, undefined, { ref: false });
      if (await connection.mailboxes.deliver(addressOf(connection, requestId), '')) return;
    }
  });
}

interface CancelWatch extends Disposable {
  /** Fires when the call's own signal does, and on a cancel. */
  readonly signal: AbortSignal;
  /** `closed` is a client of 2026-07-28 that closed its stream, which is its only way to cancel. */
  how(): Promise<'cancelled' | 'closed' | undefined>;
}

export function watchForCancel(call: Call, connection: Connection): CancelWatch {
  const { id, envelope, signal: requestSignal } = call.context.mcpReq;
  const told = new AbortController();
  let mailbox: Promise<(() => void) | undefined> | undefined;
  const listen = () => {
    mailbox ??= connection.mailboxes.openMailbox(addressOf(connection, id), () => told.abort()).catch(() => undefined);
  };
  const timer = connection.sessionId === undefined ? undefined : setTimeout(listen, LISTEN_AFTER_MS);
  return {
    signal: timer ? AbortSignal.any([call.signal, told.signal]) : call.signal,
    async how() {
      if (told.signal.aborted || (requestSignal.aborted && !connection.signal.aborted && !envelope)) return 'cancelled';
      // A reason of Belay's own means that the gateway is stopping, or that the key was revoked.
      if (!call.signal.aborted || connection.signal.reason instanceof BelayError) return undefined;
      if (envelope) return 'closed';
      if (!timer) return undefined;
      listen();
      return sleep(LATE_CANCEL_MS, undefined, { signal: told.signal, ref: false }).catch(() => 'cancelled' as const);
    },
    [Symbol.dispose]() {
      clearTimeout(timer);
      void mailbox?.then((close) => close?.());
    },
  };
}

function addressOf({ principal, sessionId }: Connection, requestId: RequestId | undefined): string {
  return hash('sha256', JSON.stringify(['cancel', principal.namespace, principal.id, sessionId, requestId]));
}
