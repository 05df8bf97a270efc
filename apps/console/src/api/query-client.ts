import { ApiError } from '@belay/client';
import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { savedKey } from './saved-key.ts';

export const CURRENT_KEY = 'current-key';

export const isRefusal = (error: unknown, status: number) => error instanceof ApiError && error.status === status;

/** A key may be revoked at any time. Asking about it again leads back to the sign-in page. */
function recheckKey(error: unknown): void {
  if (isRefusal(error, 401)) void queryClient.invalidateQueries({ queryKey: [CURRENT_KEY] });
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: (error, { queryKey }) => queryKey[0] !== CURRENT_KEY && recheckKey(error) }),
  mutationCache: new MutationCache({ onError: recheckKey }),
  defaultOptions: {
    // The server is often on this machine, so being offline says nothing about it.
    queries: {
      networkMode: 'always',
      retry: (failures, error) => failures < 1 && !(error instanceof ApiError && error.status < 500),
    },
    mutations: { networkMode: 'always' },
  },
});

// What one key was shown is never shown to the next.
let shownTo = savedKey.get();
savedKey.subscribe(() => {
  if (savedKey.get() !== shownTo) queryClient.clear();
  shownTo = savedKey.get();
});
