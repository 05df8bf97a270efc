import type { Problem } from '../../diagnostics/report.ts';
import { didYouMean } from '../../diagnostics/suggest.ts';
import { kindOf, quote } from '../../diagnostics/wording.ts';
import type { FlowBlock, FlowNode } from '../../plan/blocks.ts';
import { isJsonObject } from '../../values/json.ts';
import type { FlowBuilder } from './flow-builder.ts';
import type { OutlinedStep } from './outline.ts';
import { StepContext } from './step-context.ts';
import { STEP_TYPES } from './step-types/index.ts';
import type { Point, Survey } from './survey.ts';

/** Compiles a list of steps into the nodes of `flow`. `exit` is the point that a run reaches after the last step. */
export function lowerSteps(survey: Survey, flow: FlowBuilder, exit: Point = survey.addPoint()): FlowBlock {
  const nodes: FlowNode[] = [];
  for (const step of flow.list.steps) {
    const node = lowerStep(new StepContext({ survey, flow, step, exit, lowerSteps }), step);
    if (node) {
      nodes.push(node);
    } else {
      survey.complete = false;
      assumeWrites(survey, step);
    }
  }
  return flow.build(nodes);
}

function lowerStep(context: StepContext, step: OutlinedStep): FlowNode | undefined {
  if (context.checking.report.isFull()) return undefined;
  const type = STEP_TYPES.get(step.type);
  const node = type?.lower(context, step.written);
  if (node) return node;
  if (!type) context.error(['type'], explainType(step));
  for (const key of ['next', 'on_error']) {
    const target = isJsonObject(step.written) ? step.written[key] : undefined;
    if (typeof target === 'string' && target.trim() !== '') context.jump(target.trim(), [key]);
  }
  return undefined;
}

function explainType({ type, written }: OutlinedStep): Problem {
  const types = `The types are ${[...STEP_TYPES.keys()].join(', ')}.`;
  if (!isJsonObject(written)) {
    const hint = 'Give it an "id" and a "type".';
    return { code: 'bad_value', message: `A step must be a mapping, but this is ${kindOf(written)}.`, hint };
  }
  if (type === '') return { code: 'missing_key', message: '"type" is required, but is missing or empty.', hint: types };
  const hint = didYouMean(type, STEP_TYPES.keys()) ?? types;
  return { code: 'unknown_type', message: `Unknown step type ${quote(type)}.`, hint };
}

/**
 * For a step that could not be compiled: assumes that it sets its variables, so that references to them are not
 * reported too.
 */
function assumeWrites(survey: Survey, step: OutlinedStep): void {
  const { output, set } = isJsonObject(step.written) ? step.written : {};
  const names = [isJsonObject(output) ? output.key : output, ...(isJsonObject(set) ? Object.keys(set) : [])];
  for (const name of names) if (typeof name === 'string') survey.addWrite(name, { point: survey.entryOf(step) });
  for (const list of step.nested) for (const inner of list.steps) assumeWrites(survey, inner);
}
