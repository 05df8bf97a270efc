import { useState } from 'react';
import { useSearchParams } from 'react-router';

type Changes = Readonly<Record<string, string | undefined>>;

/**
 * What a page keeps in its address, to outlive a reload and be shared. `change` keeps its identity, removes the empty
 * values, and adds to the tab's history only with `push`.
 */
export function useAddress() {
  const [params, setParams] = useSearchParams();
  const [change] = useState(() => (changes: Changes, { push = false } = {}) => {
    const merged = new Map([...new URLSearchParams(location.search), ...Object.entries(changes)]);
    setParams(
      [...merged].flatMap(([name, value]): [string, string][] => (value ? [[name, value]] : [])),
      { replace: !push },
    );
  });
  return [params, change] as const;
}
