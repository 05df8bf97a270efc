import { once } from 'node:events';
import { ADMIN_KEY } from '@belay/testkit';
import { WebSocket } from 'ws';

/** Opens `/ws/execute/{session}` and gathers what arrives. */
export async function openSession(url, session, first?, headerKey: string | null = ADMIN_KEY) {
  const headers = headerKey ? { authorization: `Bearer ${headerKey}` } : {};
  const socket = new WebSocket(`${url.replace('http', 'ws')}/ws/execute/${session}`, { headers });
  const messages = [];
  socket.on('message', (data: Buffer) => messages.push(JSON.parse(data.toString())));
  const closeCode = new Promise((resolve) => socket.once('close', resolve));
  const ended = closeCode.then(() => messages);
  await once(socket, 'open');
  if (first !== undefined) socket.send(typeof first === 'string' ? first : JSON.stringify(first));
  return { socket, messages, ended, closeCode };
}

export function parseEvents(text: string) {
  const frames = text.split('\n\n').filter((frame) => frame.includes('data: '));
  return frames.map((frame) => ({
    id: /^id: (.*)$/m.exec(frame)?.[1],
    ...JSON.parse(/^data: (.*)$/m.exec(frame)![1]),
  }));
}
