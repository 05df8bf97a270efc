import type { Client, CurrentKey } from '@belay/client';
import { createContext, use } from 'react';

export type Scope = 'read' | 'run' | 'approve' | 'write' | 'events' | 'metrics' | 'admin';

export interface Session {
  readonly client: Client;
  readonly me: CurrentKey;
  /** For hiding actions that the key may not take. The server still enforces the scopes. */
  readonly can: (scope: Scope) => boolean;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error('Nobody is signed in.');
  return session;
}
