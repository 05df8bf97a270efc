import { type RequestMemory, requestMemory } from '@belay/runtime';
import type { RequestId, Transport } from '@modelcontextprotocol/server';

/**
 * Gives each JSON-RPC request a share of memory of its own, which ends with its response. A batch or an HTTP+SSE stream
 * carries many requests, which must take turns as if each had its own connection. Call it once the server has connected
 * to the transport.
 */
export function sharePerRequest(transport: Transport): void {
  const memory = requestMemory.getStore();
  if (!memory) return;
  const shares = new Map<unknown, RequestMemory>();
  const end = (id: unknown) => {
    shares.get(id)?.end();
    shares.delete(id);
  };
  const begin = (id: RequestId) => {
    end(id);
    const share = memory.fork();
    shares.set(id, share);
    return share;
  };
  const [receive, send, closed] = [transport.onmessage, transport.send.bind(transport), transport.onclose];
  const wrapped: Pick<Transport, 'onmessage' | 'send' | 'onclose'> = {
    onmessage(message, extra) {
      // A cancelled request gets no response.
      if ('method' in message && message.method === 'notifications/cancelled') end(message.params?.requestId);
      const share = 'method' in message && 'id' in message ? begin(message.id) : memory;
      requestMemory.run(share, () => receive?.(message, extra));
    },
    send: (message, options) => send(message, options).finally(() => 'method' in message || end(message.id)),
    onclose() {
      for (const id of shares.keys()) end(id);
      closed?.();
    },
  };
  Object.assign(transport, wrapped);
}
