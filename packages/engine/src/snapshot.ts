import { List, Map } from 'immutable';
import { type Frame, initialState, type RunState } from './state.ts';

/**
 * An object in a form that JSON can hold. Persistent maps and lists are stored apart from the plain fields. If they
 * were marked with a tag instead, a user's value could imitate the tag.
 */
interface Packed {
  readonly plain: Record<string, unknown>;
  readonly maps: Record<string, [unknown, unknown][]>;
  readonly lists: Record<string, unknown[]>;
}

interface Snapshot {
  readonly state: Packed;
  readonly frames: readonly { readonly frame: Packed; readonly progress: Packed | null }[];
}

export function writeSnapshot({ frames, ...state }: RunState): string {
  const snapshot: Snapshot = {
    state: pack(state),
    frames: [...frames.values()].map(({ progress, ...frame }) => ({
      frame: pack(frame),
      progress: progress && pack(progress),
    })),
  };
  return JSON.stringify(snapshot);
}

export function readSnapshot(text: string): RunState {
  const snapshot: Snapshot = JSON.parse(text);
  const frames = snapshot.frames.map(({ frame, progress }): [string, Frame] => {
    const whole = { ...unpack<Omit<Frame, 'progress'>>(frame), progress: progress && unpack<object>(progress) };
    return [whole.path, upgradeFrame(whole)];
  });
  // A field that an earlier version did not write has the value with which a run starts.
  return { ...initialState({}), ...unpack<Omit<RunState, 'frames'>>(snapshot.state), frames: Map(frames) };
}

/** Release 0.1.0 had no `role`. It marked the frame that hands off the work item of block N with the number -N - 1. */
function upgradeFrame(frame: Frame): Frame {
  return frame.block < 0 ? { ...frame, block: -frame.block - 1, role: 'item_handoff' } : frame;
}

function pack(record: object): Packed {
  const packed: Packed = { plain: {}, maps: {}, lists: {} };
  for (const [field, value] of Object.entries(record)) {
    // `isMap` and `isList` look only for a marker field, which a user's object may have too.
    const isCollection = Symbol.iterator in Object(value);
    if (isCollection && Map.isMap(value)) packed.maps[field] = [...value];
    else if (isCollection && List.isList(value)) packed.lists[field] = [...value];
    else packed.plain[field] = value;
  }
  return packed;
}

// oxlint-disable-next-line typescript/no-unnecessary-type-parameters -- It keeps the one cast in one place.
function unpack<Unpacked extends object>({ plain, maps, lists }: Packed): Unpacked {
  const record = { ...plain };
  for (const [field, entries] of Object.entries(maps)) record[field] = Map(entries);
  for (const [field, items] of Object.entries(lists)) record[field] = List(items);
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- `pack` wrote it from a value of this type.
  return record as Unpacked;
}
