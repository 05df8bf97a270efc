import { acceptedContent, inputRequired, Server } from '@modelcontextprotocol/server';
import { InputNeeded, type Tools } from './tools.ts';

const ASKED = 'asked';

/** Over HTTP a server lives for one request, so its handler has to `announce` a changed tool list. */
export function currentServer(tools: Tools, announce?: () => void): Server {
  const server = new Server({ name: 'ledger', version: '2.0.0' }, { capabilities: { tools: { listChanged: true } } });
  const announceTools = announce ?? (() => server.sendToolListChanged());
  server.setRequestHandler('tools/list', () => ({ tools: tools.list }));
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const isResumed = mcpReq.requestState() === ASKED;
    const ask = async () => {
      if (!isResumed) throw new InputNeeded();
      return acceptedContent(mcpReq.inputResponses, 'name') ?? null;
    };
    try {
      return await tools.call(params, { signal: mcpReq.signal, notify: mcpReq.notify, announceTools, isResumed, ask });
    } catch (error) {
      if (!(error instanceof InputNeeded)) throw error;
      return inputRequired({ inputRequests: { name: inputRequired.elicit(error.question) }, requestState: ASKED });
    }
  });
  return server;
}
