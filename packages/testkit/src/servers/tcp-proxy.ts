import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';

export interface TcpProxy {
  /** The server's URL, with the proxy's port. */
  readonly url: string;
  /** How many connections have come so far. */
  readonly connections: number;
  /** From now on, today's connections carry nothing and never close. New ones work. */
  silence(): void;
  /** As `silence`, and new connections are silent too, for good, until the returned function is called. */
  partition(): () => void;
  close(): void;
}

/** Stands in front of the loopback server at `url`. It resets each connection for whose number, from 1, `refuses` holds. */
export async function startTcpProxy(url: string, refuses = (_number: number) => false): Promise<TcpProxy> {
  const target = new URL(url);
  const sockets = new Set<Socket>();
  const links = new Set<() => void>();
  let connections = 0;
  let partitions = 0;
  const keep = (socket: Socket) => {
    sockets.add(socket);
    return socket.on('error', () => undefined).on('close', () => sockets.delete(socket));
  };
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (near) => {
    keep(near);
    if (refuses(++connections)) return void near.once('data', () => near.resetAndDestroy());
    if (partitions > 0) return void near.resume();
    const far = keep(connect({ host: target.hostname, port: Number(target.port), allowHalfOpen: true, noDelay: true }));
    const hangUp = () => {
      if (links.delete(cut)) for (const socket of [near, far]) socket.destroySoon();
    };
    const cut = () => {
      links.delete(cut);
      for (const socket of [near, far]) socket.unpipe().resume();
    };
    links.add(cut);
    near.on('close', hangUp).pipe(far).on('close', hangUp).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = server.address();
  if (address === null || typeof address === 'string') throw new Error('The system gave no loopback port.');
  const silence = () => {
    for (const cut of links) cut();
  };
  return {
    url: url.replace(`:${target.port}`, `:${address.port}`),
    get connections() {
      return connections;
    },
    silence,
    partition() {
      partitions++;
      silence();
      return () => {
        partitions--;
      };
    },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
