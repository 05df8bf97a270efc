import { evaluate, type FlowBlock, isTruthy, type Json } from '@belay/workflow-model';
import { List, Map } from 'immutable';
import type { BlockModule, Interpreter } from '../interpreter.ts';
import { childPath } from '../paths.ts';
import { present } from '../plan-index.ts';
import { BUDGET_EXCEEDED } from '../spending.ts';
import type { Frame } from '../state.ts';

interface FlowProgress {
  readonly child: string;
  readonly visits: Map<number, number>;
  readonly collected: List<Json>;
}

export const flow: BlockModule<FlowBlock, FlowProgress> = {
  showsInput: true,

  enter(interpreter, block, frame) {
    interpreter.begin(frame, block.shown ? interpreter.compute(frame, block.shown) : null);
    let { locals } = frame;
    for (const [name, value] of block.locals ?? []) {
      locals = (locals ?? Map<string, Json>()).set(name, interpreter.compute(frame, value));
      interpreter.update(frame, { locals });
    }
    moveTo(
      interpreter,
      block,
      { ...frame, progress: { child: '', visits: Map(), collected: List() } },
      block.nodes.length > 0 ? 0 : null,
      null,
    );
  },

  childEnded(interpreter, block, frame, child, outcome) {
    const node = present(block.nodes[child.slot], `node ${child.slot}`);
    if (outcome.ok) {
      const scope = interpreter.scope(frame, outcome.value);
      const taken = node.next.find(({ when }) => when === undefined || isTruthy(evaluate(when, scope)));
      const { collected } = frame.progress;
      const progress =
        child.slot === block.collect ? { ...frame.progress, collected: collected.push(outcome.value) } : frame.progress;
      return moveTo(interpreter, block, { ...frame, progress }, taken?.to ?? null, outcome.value);
    }
    const { failure } = outcome;
    if ('label' in failure) {
      const landing = node.onLeave?.find(({ label }) => label === failure.label);
      return landing ? moveTo(interpreter, block, frame, landing.to, null) : interpreter.settle(frame, outcome);
    }
    const { code, message, step, outcome: unknown } = failure;
    // A handler with `except` tells a model of the failure, and a model must not be left to work round a spent budget.
    const isExcepted = (except?: string | readonly string[]) =>
      except !== undefined && [except, BUDGET_EXCEEDED].flat().includes(code);
    const handler = node.onError?.find((one) => (one.code ?? code) === code && !isExcepted(one.except));
    if (!handler) return interpreter.settle(frame, outcome);
    if (handler.variable !== undefined) {
      interpreter.assign(frame, handler.variable, { step, message, class: code, ...(unknown && { outcome: unknown }) });
    }
    moveTo(interpreter, block, frame, handler.to, null);
  },

  children: (progress) => [progress.child],
};

function moveTo(
  interpreter: Interpreter,
  block: FlowBlock,
  frame: Frame<FlowProgress>,
  to: number | null,
  last: Json,
): void {
  const { visits, collected } = frame.progress;
  if (to === null) {
    const result = block.collect === undefined ? last : collected.toArray();
    if (frame.thread && block.threadEntry) {
      const entry = evaluate(block.threadEntry, interpreter.scope(frame, result));
      interpreter.update(frame, { thread: { ...frame.thread, entry } });
    }
    // This does not use `compute`, because the values in the result were added to the run's size when they were made.
    return interpreter.succeed(frame, block.result ? evaluate(block.result, interpreter.scope(frame, result)) : result);
  }
  const next = present(block.nodes[to], `node ${to}`).block;
  const visit = visits.get(to, 0) + 1;
  const path = childPath(frame.path, next.id, visit);
  interpreter.update(frame, {
    progress: { child: path, visits: visits.set(to, visit), collected } satisfies FlowProgress,
  });
  interpreter.spawn(next, { path, parent: frame.path, slot: to });
}
