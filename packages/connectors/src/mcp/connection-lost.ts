import type { Unprepared } from '@belay/runtime';

export function connectionLost(server: string, why: string): Unprepared {
  const message = `The run's own connection to the server "${server}" is lost, and with it the state that the server kept (connection: per_run). Start again from the beginning. ${why}`;
  return { kind: 'refused', code: 'connection_lost', message };
}
