import { lookUp } from '../../../expressions/build.ts';
import type { Plan } from '../../../plan/plan.ts';
import type { Guide } from '../guide.ts';
import { guideCall, type ServedTool } from './served-tool.ts';

/** One call as a run of its own. The run's input is the arguments, and its output is the tool's result. */
export function planGuideCall({ id, name }: Guide, tool: ServedTool): Plan {
  const nodes = [{ block: guideCall(tool, lookUp({ kind: 'input' })), next: [] }];
  const root = { kind: 'flow', id: '', nodes, result: lookUp({ kind: 'result' }) } as const;
  return { format: 'guide', id, name, inputs: [], env: [], longNumbers: true, root };
}
