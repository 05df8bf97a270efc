import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { ADMIN_KEY } from '@belay/testkit';

export const request = (skill, input?) => ({ data: { skill, input } });

export const userMessage = (part, more = {}) => ({
  messageId: randomUUID(),
  role: 'ROLE_USER',
  parts: [part],
  ...more,
});

/** A2A 1.0 over JSON-RPC, as it is on the wire. `credentials` gives each request's headers. */
export function agentAt(url, credentials: () => object | Promise<object> = bearer(ADMIN_KEY)) {
  const post = async (method, params) =>
    fetch(`${url}/a2a`, {
      method: 'POST',
      headers: { 'a2a-version': '1.0', ...(await credentials()) },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
    });
  const call = async (method, params) => {
    const response = await post(method, params);
    return { ...JSON.parse(await response.text()), status: response.status };
  };
  const ok = async (method, params) => {
    const reply = await call(method, params);
    if (!('result' in reply)) throw new Error(`${method} gave ${JSON.stringify(reply)}`);
    return reply.result;
  };
  return {
    call,
    ok,
    send: async (part, more = {}, configuration?) =>
      (await ok('SendMessage', { message: userMessage(part, more), configuration })).task,
    refusal: (part, more = {}, configuration?) =>
      call('SendMessage', { message: userMessage(part, more), configuration }),
    /** `events` grows as they arrive. */
    async stream(method, params) {
      const { body } = await post(method, params);
      const events = [];
      const read = async () => {
        let text = '';
        for await (const piece of body.pipeThrough(new TextDecoderStream())) {
          const frames = (text + piece).split('\n\n');
          text = frames.pop();
          for (const frame of frames)
            if (frame.includes('data: ')) events.push(JSON.parse(frame.slice(frame.indexOf('data: ') + 6)));
        }
      };
      const states = () => events.flatMap(({ result }) => (result?.task ?? result?.statusUpdate)?.status.state ?? []);
      return { events, states, ended: read().catch(() => undefined) };
    },
  };
}

export function bearer(key) {
  return () => ({ authorization: `Bearer ${key}` });
}

export const resultOf = (task) => task.artifacts?.[0].parts[0].data;

export const statusDataOf = (task) => task.status.message.parts[1].data;

export async function loopbackServer(answer: (request: IncomingMessage, response: ServerResponse) => unknown) {
  const server = createServer((incoming, response) => void answer(incoming, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = server.address();
  const host = `127.0.0.1:${typeof address === 'object' ? address.port : 0}`;
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { host, url: `http://${host}`, close };
}
