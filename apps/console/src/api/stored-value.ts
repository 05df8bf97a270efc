import { useSyncExternalStore } from 'react';
import { attempt } from './attempt.ts';

/** A text in local storage that every tab follows. Where storage is refused, it lasts as long as the page. */
export function storedValue(name: string) {
  const listeners = new Set<() => void>();
  let value: string | null = null;
  const change = (next: string | null) => {
    value = next;
    for (const listener of listeners) listener();
  };
  const load = () => attempt(() => change(localStorage.getItem(name)));
  const subscribe = (listener: () => void) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };
  load();
  addEventListener('storage', load);
  return {
    subscribe,
    get: () => value,
    use: () => useSyncExternalStore(subscribe, () => value),
    set: (next: string | null) => {
      attempt(() => (next === null ? localStorage.removeItem(name) : localStorage.setItem(name, next)));
      change(next);
    },
  };
}
