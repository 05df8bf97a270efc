/** Bytes from a number, or from text such as `8 MiB` or `500kB`. A lone `K`, `M` or `G` counts in 1,024s. */
export function parseSize(written: number | string): number | undefined {
  const match = /^(\d+(?:\.\d+)?) *(?:([kmg])(ib|i|b)?|b|bytes?)?$/.exec(String(written).trim().toLowerCase());
  if (match === null) return undefined;
  const [, amount, prefix, suffix] = match;
  const scale = prefix === undefined ? 1 : (suffix === 'b' ? 1000 : 1024) ** ('kmg'.indexOf(prefix) + 1);
  const bytes = Math.round(Number(amount) * scale);
  return Number.isSafeInteger(bytes) && bytes > 0 ? bytes : undefined;
}
