import type { CallBlock } from '@belay/workflow-model';
import type { Frame } from '../state.ts';
import type { Turn } from '../turn.ts';
import type { CallProgress } from './call-progress.ts';

/** A call's frame with all that is needed to move it on. */
export interface Call {
  readonly turn: Turn;
  readonly block: CallBlock;
  readonly frame: Frame;
  readonly progress: CallProgress;
}
