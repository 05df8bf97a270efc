import type { LeaveThread } from './commands.ts';
import { childPath } from './paths.ts';
import type { ThreadHold } from './state.ts';
import type { StateDraft } from './state-draft.ts';

/**
 * Called as a flow that has asked for a thread is removed. Only one that completed adds to the thread. A frame of its
 * `thread` block stays behind, with no parent, until the worker has left the line.
 */
export function leaveThread(draft: StateDraft, holder: string, hold: ThreadHold, hasCompleted: boolean): void {
  const path = childPath(holder, 'leave_thread');
  const command: LeaveThread = { type: 'leave_thread', path, holder, entry: hasCompleted ? hold.entry : undefined };
  const frame = { block: hold.block, path, parent: null, slot: 0, progress: null };
  draft.state.frames = draft.state.frames.set(path, frame);
  draft.update(frame, { progress: { command, isAsking: true }, working: true });
  draft.commands.push(command);
}
