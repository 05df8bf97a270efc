import { apply, isLiteral, listing, literal, lookUp, mapping, variable } from '../../../expressions/build.ts';
import type { CallBlock, FlowBlock, FlowNode } from '../../../plan/blocks.ts';
import type { Expression } from '../../../plan/expression.ts';
import { threadNameFault } from '../../../plan/thread-name.ts';
import { anyValue } from '../../../shape/fields.ts';
import type { Json } from '../../../values/json.ts';
import { HIDDEN } from '../references.ts';
import type { StepContext } from '../step-context.ts';

const THREAD = `${HIDDEN}thread`;
const SENT = `${HIDDEN}sent`;

export const threadField = anyValue
  .meta({ type: ['string', 'integer', 'null'] })
  .optional()
  .describe('Steps with the same thread continue one conversation, also across runs. Null is no thread.');

/** A turn's `thread` argument. It leaves out what differs between a run and its retry, so that turns can be reused. */
export const THREAD_POSITION = apply(
  'choose',
  variable(THREAD),
  apply('pick', variable(THREAD), listing(literal('id'), literal('position'), literal('version'))),
  literal(null),
);

export function compileThread(step: StepContext, written: Json | undefined): Expression | undefined {
  if (written === undefined || written === null) return undefined;
  const name = step.variables.value(written, ['thread']);
  const message = isLiteral(name) && name.value !== null ? threadNameFault(name.value) : undefined;
  if (message) step.error(['thread'], { code: 'bad_thread', message });
  return name;
}

/** Makes a flow wait for its thread before its first node, and add `entry` to the thread if it succeeds. */
export function onThread(
  flow: Omit<FlowBlock, 'id'>,
  step: string,
  name: Expression,
  entry: Expression,
): Omit<FlowBlock, 'id'> {
  const take: FlowNode = { block: { kind: 'thread', id: 'thread', step, name, output: THREAD }, next: [{ to: 1 }] };
  const rest = flow.nodes.map(({ block, next, onError, onLeave }) => ({
    block,
    next: next.map(oneLater),
    ...(onError && { onError: onError.map(oneLater) }),
    ...(onLeave && { onLeave: onLeave.map(oneLater) }),
  }));
  return {
    ...flow,
    locals: [...(flow.locals ?? []), [THREAD, literal(null)]],
    nodes: [take, ...rest],
    threadEntry: entry,
  };
}

function oneLater<Jump extends { readonly to: number | null }>(jump: Jump): Jump {
  return { ...jump, to: jump.to === null ? null : jump.to + 1 };
}

/** A call to the A2A agent `peer`, as the part `send` of a flow that holds the thread. */
export function callOnThread(call: CallBlock, peer: Expression, name: Expression): FlowBlock {
  const { id, step, position } = call;
  const nodes = [{ block: { ...call, id: 'send', onThread: true, editsTo: SENT } as const, next: [] }];
  const entry = mapping({ peer, sent: variable(SENT), result: lookUp({ kind: 'result' }) });
  // The arguments are also worked out here, since the call's output may overwrite a variable that they read.
  const flow = onThread({ kind: 'flow', locals: [[SENT, call.arguments]], nodes }, step, name, entry);
  return { id, step, ...(position && { position }), ...flow };
}
