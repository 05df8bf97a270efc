import { Connections } from '../../src/connections.ts';

/** The pools that the store lends to a queue, without the store. */
export function openPools(url: string) {
  const connections = new Connections(url);
  return { schema: 'public', openPool: connections.pool.bind(connections), close: () => connections.close() };
}
