import type { ModelScript } from '@belay/testkit';

/** The ledger tool that belay.yaml gates. */
const GATED_TOOL = 'echo';
export const POOL = 'far';
/** Once this gate is released, the next call to the server `local`, which each worker starts itself, blocks that server. */
export const FREEZE_GATE = 'freeze';

const url = '${LEDGER_URL}';
const tools = { [GATED_TOOL]: { requires_approval: true } };

/** One ledger under three names: called directly, by a pool of its own, and under a limit. */
export const SERVERS = {
  direct: { url, tools },
  pooled: { url, tools, pool: POOL, max_concurrent: 40 },
  limited: { url, rate_limit: '200/second', tools: { effect: { max_concurrent: 20 } } },
};

/** Each call is labelled with its order's name and its step, and passes on the value that the last one gave. */
function call(id: string, server: string, tool: string, value = '$last.value') {
  const values = { label: `$input.name ${id}`, value, delay_ms: '$input.delay' };
  return { id, type: 'mcp', server, tool, arguments: values, output: 'last' };
}

export function orderOf(label: string | null): string {
  return label?.split(' ')[0] ?? '';
}

function inTurn(...steps: readonly { readonly id: string; readonly [field: string]: unknown }[]) {
  const done = { id: 'done', type: 'end', result: { value: '$last.value' } };
  const begin = { id: 'begin', type: 'assign', set: { last: { value: '$input.value' } } };
  const chained = [begin, ...steps].map((step, index) => Object.assign({ next: steps[index]?.id ?? 'done' }, step));
  return [...chained, done];
}

function gatedCall(server: string) {
  return inTurn(call('before', 'direct', 'effect'), { ...call('gated', server, GATED_TOOL), on_error: 'done' });
}

function localCall(id: string) {
  const step = call(id, 'local', 'effect');
  return { ...step, arguments: { ...step.arguments, freeze: FREEZE_GATE }, timeout: 5 };
}

export interface Kind {
  readonly document: object;
  /** The steps whose calls a completed run has made. `gated` is left out where it was refused. */
  readonly unsafe: readonly string[];
  readonly safe: readonly string[];
}

export const CHILD = {
  steps: inTurn(call('inner', 'direct', 'effect'), call('innermost', 'pooled', 'effect')),
};

export const KINDS: Readonly<Record<string, Kind>> = {
  chain: {
    document: {
      steps: inTurn(
        call('first', 'direct', 'effect'),
        call('look', 'direct', 'read'),
        call('second', 'direct', 'effect'),
        { id: 'nap', type: 'sleep', duration: '400ms' },
        call('third', 'direct', 'effect'),
      ),
    },
    unsafe: ['first', 'second', 'third'],
    safe: ['look'],
  },
  branches: {
    document: {
      steps: inTurn(
        {
          id: 'fan',
          type: 'parallel',
          branches: [
            call('left', 'direct', 'effect'),
            call('middle', 'direct', 'upsert'),
            call('right', 'limited', 'effect'),
          ],
        },
        call('joined', 'direct', 'effect'),
      ),
    },
    unsafe: ['left', 'right', 'joined'],
    safe: ['middle'],
  },
  approval: {
    document: {
      steps: inTurn(
        { id: 'review', type: 'approval', prompt: 'Go on?', on_reject: 'done' },
        call('gated', 'direct', 'effect'),
      ),
    },
    unsafe: ['gated'],
    safe: [],
  },
  gate: { document: { steps: gatedCall('direct') }, unsafe: ['before', 'gated'], safe: [] },
  pooled_gate: { document: { steps: gatedCall('pooled') }, unsafe: ['before', 'gated'], safe: [] },
  parent: {
    document: {
      steps: inTurn(
        call('before', 'direct', 'effect'),
        { id: 'child', type: 'workflow', workflow_id: 'child', input: '$input', output: 'last' },
        call('after', 'direct', 'effect'),
      ),
    },
    unsafe: ['before', 'inner', 'innermost', 'after'],
    safe: [],
  },
  pooled: {
    document: {
      steps: inTurn(call('far', 'pooled', 'effect'), call('look', 'pooled', 'read'), call('near', 'limited', 'effect')),
    },
    unsafe: ['far', 'near'],
    safe: ['look'],
  },
  local: {
    document: { steps: inTurn(localCall('first'), localCall('second')) },
    unsafe: ['first', 'second'],
    safe: [],
  },
  agent: {
    document: {
      agents: { clerk: { instructions: 'Do as asked.', tools: ['direct.effect', `pooled.${GATED_TOOL}`] } },
      steps: inTurn({ id: 'ask', type: 'agent', agent_id: 'clerk', prompt: '$input' }),
    },
    unsafe: ['before', 'gated'],
    safe: [],
  },
};

/** The agent makes a plain call, then a gated one in a pool, and then answers. */
export const clerk: ModelScript = ({ prompt, turn, tools: offers }) => {
  const { name, value, delay }: { name: string; value: number; delay: number } = JSON.parse(prompt);
  if (turn > 2) return 'Done.';
  const [tool, step] = turn === 1 ? ['effect', 'before'] : [GATED_TOOL, 'gated'];
  const offered = offers.find((candidate) => candidate.endsWith(tool)) ?? tool;
  return { toolCalls: [{ name: offered, arguments: { label: `${name} ${step}`, value, delay_ms: delay } }] };
};
