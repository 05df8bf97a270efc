/** No frame has this path, because `#` is escaped in ids. */
export const DEADLINE_TIMER = '#deadline';

/**
 * A frame's path. Results and idempotency keys are looked up by path, so ids are escaped: two activations must never
 * have the same one.
 */
export function childPath(parent: string, id: string, visit = 1): string {
  const segment = id.replace(/[%/#[]/g, encodeURIComponent) + (visit > 1 ? `#${visit}` : '');
  return parent === '' || segment === '' ? parent + segment : `${parent}/${segment}`;
}

export function roundPath(parent: string, round: number, bodyId: string): string {
  return childPath(`${parent}[${round}]`, bodyId);
}
