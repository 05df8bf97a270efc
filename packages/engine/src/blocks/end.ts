import { asText, type EndBlock } from '@belay/workflow-model';
import type { BlockModule } from '../interpreter.ts';

export const end: BlockModule<EndBlock, null> = {
  enter(interpreter, { outcome }, frame) {
    switch (outcome.kind) {
      case 'value':
        return interpreter.complete(
          frame,
          interpreter.compute(frame, outcome.value, interpreter.state.limits.runBytes),
        );
      case 'leave':
        return interpreter.settle(frame, { ok: false, failure: { label: outcome.label } });
      case 'failure': {
        const { code, step, isUncertain } = outcome;
        const message = asText(interpreter.compute(frame, outcome.message));
        if (step === undefined) return interpreter.fail(frame, code, message, isUncertain && 'unknown');
        return interpreter.settle(frame, { ok: false, failure: { code, message, step } });
      }
    }
  },
};
