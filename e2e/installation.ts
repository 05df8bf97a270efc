import { request as forward } from 'node:http';
import { text } from 'node:stream/consumers';
import { loopbackServer } from './a2a-peer.ts';
import { openProject, startEmbedded } from './stack.ts';

/**
 * One `belay up` with its own database, keys and ledger. Its public URL is that of a proxy, which outlives a restart
 * and can lose a reply. A request that comes while the server is down waits for it, unless `refusesWhileDown` is set.
 */
export async function openInstallation() {
  let up = Promise.withResolvers<string>();
  let server;
  let onMessage;
  const front = await loopbackServer(async (request, response) => {
    if (!server && installation.refusesWhileDown) {
      installation.refused += 1;
      return response.destroy();
    }
    const [body, url] = [await text(request), await up.promise];
    const { method, headers } = request;
    const called = body && JSON.parse(body).method;
    installation.asked.push(called);
    const onward = forward(url + request.url, { method, headers, agent: false }, (reply) => {
      const interrupt = called === 'SendMessage' && onMessage;
      reply.on('error', () => response.destroy());
      if (!interrupt) return void reply.pipe(response.writeHead(reply.statusCode, reply.headers));
      onMessage = undefined;
      reply.resume();
      return void interrupt().finally(() => response.destroy());
    });
    return onward.on('error', () => response.destroy()).end(body);
  });
  const opened = await openProject({ env: { BELAY_PUBLIC_URL: front.url } });
  const installation = {
    ...opened,
    url: front.url,
    api: undefined,
    refusesWhileDown: false,
    refused: 0,
    /** The JSON-RPC methods that it has been sent. */
    asked: [],
    async start() {
      ({ api: installation.api, worker: server } = await startEmbedded(opened.project));
      up.resolve(server.url);
    },
    async kill() {
      const dying = server;
      [server, up] = [undefined, Promise.withResolvers()];
      await dying.process.stop('SIGKILL');
    },
    /** Does this once the next message has been taken, and then loses the reply to it. */
    afterNextMessage: (act) =>
      new Promise((resolve) => {
        onMessage = () => act().then(resolve);
      }),
    async dispose() {
      front.close();
      await opened.dispose();
    },
  };
  return installation;
}
