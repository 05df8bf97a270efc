import type { Json, SetBlock } from '@belay/workflow-model';
import type { BlockModule } from '../turn.ts';

export const set: BlockModule<SetBlock, null> = {
  enter(turn, block, frame) {
    const assigned: [string, Json][] = [];
    for (const [name, expression] of block.assignments) {
      const value = turn.compute(frame, expression);
      turn.assign(frame, name, value);
      assigned.push([name, value]);
    }
    if (block.warning !== undefined) turn.record(frame, { type: 'step_warned', message: block.warning });
    turn.succeed(frame, block.result ? turn.compute(frame, block.result) : Object.fromEntries(assigned));
  },
};
