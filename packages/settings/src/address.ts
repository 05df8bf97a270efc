import { createServer } from 'node:net';
import { BelayError, messageOf } from '@belay/workflow-model';

export interface Address {
  readonly host: string;
  readonly port: number;
}

/** Where this machine reaches a server that listens on the address. */
export function urlOf({ host, port }: Address): string {
  const reachable = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`;
}

/** Fails before anything is started for a server that could not listen. */
export function checkAddressIsFree(address: Address): Promise<void> {
  return new Promise((resolve, reject) => {
    const probe = createServer();
    probe.once('error', (error) => reject(listenFault(error, address)));
    probe.listen(address.port, address.host, () => probe.close(() => resolve()));
  });
}

export function listenFault(error: unknown, { host, port }: Address): unknown {
  if (!(error instanceof Error && 'syscall' in error && 'code' in error)) return error;
  const message =
    error.code === 'EADDRINUSE'
      ? `Port ${port} on ${host} is already in use. Stop what is using it, or set BELAY_PORT to another.`
      : `Cannot listen on ${host}, port ${port}: ${messageOf(error)}. Check BELAY_HOST and BELAY_PORT.`;
  return new BelayError('cannot_listen', message, { cause: error });
}
