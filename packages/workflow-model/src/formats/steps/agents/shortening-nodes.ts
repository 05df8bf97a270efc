import { apply, literal, mapping, variable } from '../../../expressions/build.ts';
import type { CallBlock, FlowNode } from '../../../plan/blocks.ts';
import { assign, give } from '../../../plan/set-blocks.ts';

interface Loop {
  /** The loop's node for a turn, without regard to shortening. Its `context` argument is the variable `context`. */
  readonly turn: FlowNode & { readonly block: CallBlock & { readonly output: string } };
  readonly context: string;
  /** The index of the turn's node, and that at which the added nodes begin. */
  readonly turnAt: number;
  readonly addedAt: number;
}

/**
 * Lets a loop of turns go on when the conversation outgrows the model. The worker decides what to drop and when to
 * summarise. These nodes keep its decisions, show them in the history, and make each summary a call of its own.
 */
export function withShortening({ turn, context, turnAt, addedAt }: Loop): { turn: FlowNode; added: FlowNode[] } {
  const [NOTE, SHOW_DROP, SUMMARISE] = [addedAt, addedAt + 1, addedAt + 2];
  const { block } = turn;
  const said = (field: string) => variable(block.output, [field]);
  const onward = [
    { when: variable(context, ['summarise_to']), to: SUMMARISE },
    { when: said('postponed'), to: turnAt },
    ...turn.next,
  ];
  const summary: CallBlock = {
    ...block,
    id: 'summary',
    arguments: apply('merge', block.arguments, literal({ summarise: true })),
    shown: mapping({ up_to: variable(context, ['summarise_to']) }),
  };
  return {
    turn: { ...turn, next: [{ when: said('context'), to: NOTE }, ...turn.next] },
    added: [
      {
        block: assign('note', [[context, apply('merge', variable(context), said('context'))]]),
        next: [{ when: said('dropped'), to: SHOW_DROP }, ...onward],
      },
      { block: give('drop', said('dropped'), { step: block.step }), next: onward },
      { ...turn, block: summary, next: [{ to: NOTE }] },
    ],
  };
}
