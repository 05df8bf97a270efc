import { asText, type EndBlock } from '@belay/workflow-model';
import type { BlockModule } from '../turn.ts';

export const end: BlockModule<EndBlock, null> = {
  enter(turn, { outcome }, frame) {
    if (outcome.kind === 'failure') return turn.fail(frame, outcome.code, asText(turn.compute(frame, outcome.message)));
    const output = turn.compute(frame, outcome.value, turn.state.limits.runBytes);
    const ending = { status: 'completed', output, error: null } as const;
    turn.drop(frame, ending);
    turn.end(ending);
  },
};
