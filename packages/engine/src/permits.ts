import { List } from 'immutable';
import type { Frame } from './state.ts';
import type { StateDraft } from './state-draft.ts';

/**
 * Permits bound how many blocks run at once inside a graph. Returns true if the frame needs none or has got one.
 * Otherwise the frame is queued, and `returnPermits` puts it back on the agenda.
 */
export function takePermit(draft: StateDraft, frame: Frame): boolean {
  const { permit } = draft.blockOf(frame);
  const pool = permit !== undefined && frame.permits === undefined ? poolOf(draft, frame) : undefined;
  if (!pool) return true;
  const { holder, size } = pool;
  const { permitsOut = 0, permitQueue = List<string>() } = holder;
  if (permit === 'one' && permitsOut >= size) {
    draft.update(holder, { permitQueue: permitQueue.push(frame.path) });
    return false;
  }
  const permits = permit === 'one' ? 1 : size;
  draft.update(holder, { permitsOut: permitsOut + permits });
  draft.update(frame, { permits });
  return true;
}

/** Gives the permits of a frame that is ending to the frames that have waited longest. */
export function returnPermits(draft: StateDraft, { path }: Frame): void {
  const { state } = draft;
  const frame = state.frames.get(path);
  const pool = frame?.permits === undefined ? undefined : poolOf(draft, frame);
  if (!pool) return;
  let permitsOut = (pool.holder.permitsOut ?? 0) - (frame?.permits ?? 0);
  let { permitQueue = List<string>() } = pool.holder;
  for (; permitsOut < pool.size && permitQueue.size > 0; permitQueue = permitQueue.shift()) {
    const next = state.frames.get(permitQueue.first(''));
    if (!next) continue;
    draft.update(next, { permits: 1 });
    state.agenda = state.agenda.push(next.path);
    permitsOut++;
  }
  draft.update(pool.holder, { permitsOut, permitQueue });
}

function poolOf(draft: StateDraft, frame: Frame): { holder: Frame; size: number } | undefined {
  for (const holder of draft.selfAndAncestors(frame)) {
    const block = draft.blockOf(holder);
    if (block.kind === 'graph' && block.permits !== undefined) return { holder, size: block.permits };
  }
  return undefined;
}
