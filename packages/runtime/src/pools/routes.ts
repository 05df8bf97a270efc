import type { CallLimits, ServerSettings } from '../ports/operator-settings.ts';

/** The pool of every server that names none. Its workers also drive the runs. */
export const DEFAULT_POOL = 'default';

/** A pool's name is part of its queue's. */
export const POOL_NAME = /^[\w-]{1,64}$/;

const isLimited = (limits: CallLimits | undefined) => limits?.maxConcurrent !== undefined || limits?.rate !== undefined;

export function poolOf(server: ServerSettings | undefined): string {
  return server?.pool ?? DEFAULT_POOL;
}

/** Whether calls to the tool, or without one to any tool, wait in the database for a worker to claim them. */
export function isPooled(server: ServerSettings, tool?: string): boolean {
  const tools = tool === undefined ? [...server.tools.values()] : [server.tools.get(tool)];
  return poolOf(server) !== DEFAULT_POOL || isLimited(server) || tools.some(isLimited);
}

/** The pools that calls may wait for. */
export function poolsIn(servers: ReadonlyMap<string, ServerSettings>): string[] {
  return [...new Set([...servers.values()].filter((server) => isPooled(server)).map(poolOf))];
}
