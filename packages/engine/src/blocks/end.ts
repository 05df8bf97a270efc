import { asText, type EndBlock } from '@belay/workflow-model';
import type { BlockModule } from '../turn.ts';

export const end: BlockModule<EndBlock, null> = {
  enter(turn, { outcome }, frame) {
    switch (outcome.kind) {
      case 'value':
        return turn.complete(frame, turn.compute(frame, outcome.value, turn.state.limits.runBytes));
      case 'leave':
        return turn.settle(frame, { ok: false, failure: { label: outcome.label } });
      case 'failure': {
        const { code, step } = outcome;
        const message = asText(turn.compute(frame, outcome.message));
        if (step === undefined) return turn.fail(frame, code, message);
        return turn.settle(frame, { ok: false, failure: { code, message, step } });
      }
    }
  },
};
