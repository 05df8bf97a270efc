import type { Json, SetBlock } from '@belay/workflow-model';
import type { BlockModule } from '../interpreter.ts';

export const set: BlockModule<SetBlock, null> = {
  enter(interpreter, block, frame) {
    const assigned: [string, Json][] = [];
    for (const [name, expression] of block.assignments) {
      const value = interpreter.compute(frame, expression);
      interpreter.assign(frame, name, value);
      assigned.push([name, value]);
    }
    if (block.warning !== undefined) interpreter.record(frame, { type: 'step_warned', message: block.warning });
    interpreter.succeed(frame, block.result ? interpreter.compute(frame, block.result) : Object.fromEntries(assigned));
  },
};
