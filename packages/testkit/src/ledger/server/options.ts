export type Revision = '2024-11-05' | '2025-03-26' | '2025-06-18' | '2025-11-25' | '2026-07-28';

/** The server's one argument, as JSON. */
export interface ServerOptions {
  readonly dir: string;
  readonly transport: 'stdio' | 'http' | 'sse';
  /** The default, 2026-07-28, is the 2.x server. Any other is a 1.x server that speaks that revision alone. */
  readonly revision?: Revision;
  /** Ignores SIGTERM and the end of its standard input. */
  readonly stubborn?: boolean;
  /** To come back where a stopped server was. By default, any free port. */
  readonly port?: number;
  /** Answers 401 without this bearer token. */
  readonly token?: string;
  /** A 1.x server numbers its events, so that a client can resume a broken stream. */
  readonly resumable?: boolean;
}

export function isCurrent({ revision }: ServerOptions): boolean {
  return revision === undefined || revision === '2026-07-28';
}
