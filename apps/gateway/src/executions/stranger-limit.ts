import type { Socket } from 'node:net';
import { BelayError } from '@belay/workflow-model';
import type { WebSocket } from 'ws';

const STRANGER_BYTES = 1024 * 1024;
/** Long enough for the client to read why. */
const FAREWELL_MS = 1000;

/**
 * Stops reading from a client that sends much before its key is known. Bytes are counted as they arrive, since a
 * message is held whole before anyone sees it. Returns the function that lifts the limit.
 */
export function limitUntilKnown(socket: WebSocket, wire: Socket, refuse: (error: BelayError) => void): () => void {
  let received = 0;
  const lift = () => void wire.off('data', count);
  function count(chunk: Buffer): void {
    received += chunk.length;
    if (received <= STRANGER_BYTES) return;
    lift();
    const message = `Without a key in the Authorization header, the first message may be ${STRANGER_BYTES} bytes. Save a larger workflow first, and send its workflow_id.`;
    refuse(new BelayError('too_large', message));
    socket.removeAllListeners('message').pause();
    setTimeout(() => socket.terminate(), FAREWELL_MS).unref();
  }
  wire.prependListener('data', count);
  return lift;
}
