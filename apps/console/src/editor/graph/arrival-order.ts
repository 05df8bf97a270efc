interface Group {
  readonly name: string;
  readonly entries: readonly unknown[];
}

/**
 * Gives a function that sorts servers by when their tools first came, with those that have none yet last. A server that
 * starts late then moves no tool from under the pointer.
 */
export function arrivalOrder() {
  const places = new Map<string, number>();
  return <Each extends Group>(groups: readonly Each[]): Each[] => {
    for (const { name, entries } of groups) if (entries.length > 0 && !places.has(name)) places.set(name, places.size);
    const placeOf = ({ name }: Group) => places.get(name) ?? places.size;
    return groups.toSorted((a, b) => placeOf(a) - placeOf(b));
  };
}
