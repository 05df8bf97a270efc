import type { Json, JsonObject } from '@belay/workflow-model';
import type { Frame, Variables } from './state.ts';

export function ownVariable(frame: Frame, name: string): Json | undefined {
  return frame.locals?.has(name) ? frame.locals.get(name) : frame.writes?.get(name);
}

/** `lineage` runs from a frame outwards. Names are sorted, since a map's own order depends on its history. */
export function visibleVariables(lineage: readonly Frame[], outermost: Variables): JsonObject {
  const layers = [outermost, ...lineage.toReversed().flatMap((frame) => [frame.writes, frame.locals])];
  const visible = new Map(layers.flatMap((layer) => [...(layer ?? [])]));
  return Object.fromEntries([...visible].toSorted(([a], [b]) => (a < b ? -1 : 1)));
}
