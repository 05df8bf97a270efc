import { Server } from '@modelcontextprotocol/server';
import type { Tools } from './tools.ts';

/** Over HTTP a server lives for one request, so its handler has to `announce` a changed tool list. */
export function currentServer(tools: Tools, announce?: () => void): Server {
  const server = new Server({ name: 'ledger', version: '2.0.0' }, { capabilities: { tools: { listChanged: true } } });
  const announceTools = announce ?? (() => server.sendToolListChanged());
  server.setRequestHandler('tools/list', () => ({ tools: tools.list }));
  server.setRequestHandler('tools/call', ({ params }, { mcpReq }) =>
    tools.call(params, { signal: mcpReq.signal, notify: mcpReq.notify, announceTools }),
  );
  return server;
}
