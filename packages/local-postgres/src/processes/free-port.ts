import { once } from 'node:events';
import { createServer } from 'node:net';

/** A loopback port that was free a moment ago: `preferred` if it was, else one the system picks. */
export async function freePort(preferred = 0): Promise<number> {
  const server = createServer();
  try {
    await once(server.listen(preferred, '127.0.0.1'), 'listening');
  } catch (error) {
    if (preferred === 0) throw error;
    return freePort();
  }
  const address = server.address();
  await once(server.close(), 'close');
  if (address === null || typeof address === 'string') throw new Error('The system gave no loopback port.');
  return address.port;
}
