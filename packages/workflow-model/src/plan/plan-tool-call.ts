import { lookUp } from '../expressions/build.ts';
import type { CallTarget } from './blocks.ts';
import type { Plan } from './plan.ts';

/** One call through a toolset as a run of its own. The run's input is the arguments, and its output is the tool's value. */
export function planToolCall(toolset: string, step: string, target: CallTarget): Plan {
  const block = { kind: 'call', id: step, step, target, arguments: lookUp({ kind: 'input' }), options: {} } as const;
  return {
    format: 'steps',
    id: `toolset:${toolset}`,
    name: step,
    inputs: [],
    env: [],
    longNumbers: true,
    callerConnections: true,
    relayedStep: step,
    root: { kind: 'flow', id: '', nodes: [{ block, next: [] }], result: lookUp({ kind: 'result' }) },
  };
}
