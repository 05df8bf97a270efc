import { isJsonList, type Json } from './json.ts';

/** `JSON.stringify` recurses, so a deeper value could not be stored. */
export const DEEPEST_VALUE = 256;

interface Weight {
  readonly bytes: number;
  readonly depth: number;
}

/**
 * Sizes are cached, which is safe because values never change. A loop can put one value into a list twice in each
 * round, and walking that without a cache would take exponential time.
 */
const remembered = new WeakMap<object, Weight>();
const WORTH_REMEMBERING = 512;
const TOO_DEEP: Weight = { bytes: Number.POSITIVE_INFINITY, depth: Number.POSITIVE_INFINITY };

/** About the length of a value's JSON text, without writing it. Infinite for one that nests too deeply. */
export function weigh(value: Json): number {
  return measure(value, 0).bytes;
}

function measure(value: Json, level: number): Weight {
  if (typeof value === 'string') return { bytes: value.length + 2, depth: 0 };
  if (typeof value !== 'object' || value === null) return { bytes: 4, depth: 0 };
  const known = remembered.get(value);
  if (level + (known?.depth ?? 1) > DEEPEST_VALUE) return TOO_DEEP;
  if (known) return known;
  let bytes = isJsonList(value) ? 2 : Object.keys(value).reduce((sum, key) => sum + key.length + 3, 2);
  let depth = 0;
  for (const item of isJsonList(value) ? value : Object.values(value)) {
    const weight = measure(item, level + 1);
    if (weight === TOO_DEEP) return TOO_DEEP;
    bytes += weight.bytes + 1;
    depth = Math.max(depth, weight.depth);
  }
  const weight = { bytes, depth: depth + 1 };
  if (bytes >= WORTH_REMEMBERING) remembered.set(value, weight);
  return weight;
}
