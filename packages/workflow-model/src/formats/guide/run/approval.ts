import { apply, joined, literal, variable } from '../../../expressions/build.ts';
import type { FlowBlock } from '../../../plan/blocks.ts';
import type { Expression } from '../../../plan/expression.ts';
import { rulesOfGates, type WrittenGate } from '../../approval.ts';
import { failure, not, sequence } from './sequence.ts';
import { STEP } from './variables.ts';

/** An approval, which a person must give even when a model makes the other judgements. A refusal fails the run. */
export function approval(id: string, step: string, prompt: string, data: Expression, gate?: WrittenGate): FlowBlock {
  const said = (field: string) => variable(STEP.answer, [field]);
  const comment = apply('choose', apply('is_empty', said('comment')), literal('.'), joined(': ', said('comment')));
  return sequence(
    id,
    [
      {
        kind: 'wait',
        id: 'person',
        step,
        item: { kind: 'approval', prompt: literal(prompt), data, ...rulesOfGates(gate) },
        output: STEP.answer,
      },
      {
        when: not(apply('equals', said('approved'), literal(true))),
        run: failure('rejected', 'rejected', said('by'), ` rejected "${step}"`, comment),
      },
    ],
    { blame: step, locals: [[STEP.answer, literal(null)]], result: variable(STEP.answer) },
  );
}
