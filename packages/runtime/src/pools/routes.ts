import type { CallLimits, ServerSettings } from '../ports/operator-settings.ts';

/** The pool of every server that names none. Its workers also drive the runs. */
export const DEFAULT_POOL = 'default';

/** The characters are restricted because a pool's name becomes part of its queue's name. */
export const POOL_NAME = /^[\w-]{1,64}$/;

const isLimited = (limits: CallLimits | undefined) => limits?.maxConcurrent !== undefined || limits?.rate !== undefined;

export function poolOf(server: ServerSettings | undefined): string {
  return server?.pool ?? DEFAULT_POOL;
}

/**
 * Whether calls to the tool go through the database for a worker to claim, as they do for a named pool or a limit.
 * Without `tool`, whether that is so for any of the server's tools.
 */
export function isPooled(server: ServerSettings, tool?: string): boolean {
  const tools = tool === undefined ? [...server.tools.values()] : [server.tools.get(tool)];
  return poolOf(server) !== DEFAULT_POOL || isLimited(server) || tools.some(isLimited);
}

/** The pools that calls may wait for. */
export function poolsIn(servers: ReadonlyMap<string, ServerSettings>): string[] {
  return [...new Set([...servers.values()].filter((server) => isPooled(server)).map(poolOf))];
}
