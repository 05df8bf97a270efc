import type { Turn } from '../turn.ts';

/** From the first intent on, the server may hold state for this run. */
export function noteOpened({ state }: Turn, server: string | undefined): void {
  if (server !== undefined && !state.connections.has(server))
    state.connections = state.connections.set(server, 'opened');
}

/** A retry has taken over a call's end without making the call, so no connection can hold what that call left. */
export function noteInherited({ state }: Turn, server: string | undefined): void {
  if (server !== undefined) state.connections = state.connections.set(server, 'inherited');
}
