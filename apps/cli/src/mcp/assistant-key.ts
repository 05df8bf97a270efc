import { ApiError, createClient } from '@belay/client';
import { BelayError } from '@belay/workflow-model';
import type { Home } from '../stack/home.ts';

const SCOPES = ['read', 'run'] as const;

/**
 * The API key for assistants, created once and kept in `BELAY_HOME`. It has fewer scopes than the admin key, and the
 * server enforces them.
 */
export async function assistantKey(url: string, home: Home, adminKey: string | undefined): Promise<string> {
  const saved = home.savedAssistantKey();
  if (saved !== undefined && (await stillFits(url, saved))) return saved;
  if (adminKey === undefined) {
    const remedy =
      'Run "belay mcp --print-config" where BELAY_ADMIN_KEY is set, which makes one, or set BELAY_API_KEY.';
    throw new BelayError('bad_settings', `The assistant has no key for the server at ${url}. ${remedy}`);
  }
  const { key = '' } = await createClient({ url, apiKey: adminKey }).keys.create({
    name: 'assistant',
    scopes: [...SCOPES],
  });
  home.saveAssistantKey(key);
  return key;
}

async function stillFits(url: string, apiKey: string): Promise<boolean> {
  try {
    const { scopes } = await createClient({ url, apiKey }).keys.current();
    return scopes.join() === SCOPES.join();
  } catch (error) {
    if (error instanceof ApiError && error.code === 'unauthorized') return false;
    throw error;
  }
}
