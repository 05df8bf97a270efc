import type { JournalStore } from '@belay/runtime';
import { onTestFinished } from 'vitest';

/**
 * A store that stops the first call of one method that `matches`: on its way to the database, or with its reply on the
 * way back.
 */
export function pause<Name extends keyof JournalStore>(
  journal: JournalStore,
  name: Name,
  where: 'request' | 'reply',
  matches: (...values: Parameters<JournalStore[Name]>) => boolean = () => true,
) {
  const method = journal[name] as (...values: unknown[]) => Promise<unknown>;
  const [reached, resumed] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  let used = false;
  onTestFinished(() => resumed.resolve());

  async function paused(...values: Parameters<JournalStore[Name]>) {
    if (used || !matches(...values)) return method(...values);
    used = true;
    const early = where === 'reply' ? { result: await method(...values) } : null;
    reached.resolve();
    await resumed.promise;
    return early ? early.result : method(...values);
  }
  const store: JournalStore = { ...journal, [name]: paused };
  return { store, reached: reached.promise, resume: resumed.resolve };
}
