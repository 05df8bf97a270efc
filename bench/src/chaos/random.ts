import { hash } from 'node:crypto';

/** A number from 0 up to 1 that follows from the seed and the question alone, whatever was asked before. */
export function chance(seed: number, ...question: readonly (string | number)[]): number {
  return hash('sha256', JSON.stringify([seed, ...question]), 'buffer').readUInt32BE() / 2 ** 32;
}

export function pick<Item>(items: readonly Item[], by: number): Item {
  const item = items[Math.floor(by * items.length)];
  if (item === undefined) throw new Error('There is nothing to pick from.');
  return item;
}
