import { storedValue } from './stored-value.ts';

export const savedKey = storedValue('belay.key');

/** Signs in with `#key=KEY` on any address, and at once removes the key from the address bar and the tab's history. */
export function watchAddressForKey(): void {
  const take = () => {
    const given = /^#key=(.+)$/.exec(location.hash)?.[1];
    if (given === undefined) return;
    history.replaceState(history.state, '', location.pathname + location.search);
    savedKey.set(decode(given));
  };
  take();
  addEventListener('popstate', take);
}

/** A key that was pasted in unescaped may hold a stray `%`. */
function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
