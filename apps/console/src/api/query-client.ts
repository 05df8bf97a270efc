import { ApiError } from '@belay/client';
import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { savedKey } from './saved-key.ts';

export const CURRENT_KEY = 'current-key';

export const isRefusal = (error: unknown, status: number) => error instanceof ApiError && error.status === status;

/** After a 401, checks the key again. If it has been revoked, that leads back to the sign-in page. */
function recheckKey(error: unknown): void {
  if (isRefusal(error, 401)) void queryClient.invalidateQueries({ queryKey: [CURRENT_KEY] });
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: (error, { queryKey }) => queryKey[0] !== CURRENT_KEY && recheckKey(error) }),
  mutationCache: new MutationCache({ onError: recheckKey }),
  defaultOptions: {
    // Send requests even when the browser is offline, since the server is often on this machine.
    queries: {
      networkMode: 'always',
      retry: (failures, error) => failures < 1 && !(error instanceof ApiError && error.status < 500),
    },
    mutations: { networkMode: 'always' },
  },
});

// Clear the cache when the key changes, so that one key's data is never shown under another.
let shownTo = savedKey.get();
savedKey.subscribe(() => {
  if (savedKey.get() !== shownTo) queryClient.clear();
  shownTo = savedKey.get();
});
