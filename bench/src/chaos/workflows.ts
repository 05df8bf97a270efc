import type { ModelScript } from '@belay/testkit';

/** The ledger tool that belay.yaml gates. */
const GATED_TOOL = 'echo';
export const POOL = 'far';
/** Once this gate is released, the next call to the server `local`, which each worker starts itself, blocks that server. */
export const FREEZE_GATE = 'freeze';

export const PROBE_TOOL = 'find';
export const EVENT = 'paid';
/** The workflow `queued` has this many queues, and so many of its runs may be under way in each. */
export const [LANES, LANE_LIMIT] = [3, 2];
/**
 * No fault holds a request back for longer. A paused worker, which may have been about to write one, wakes sooner.
 * A frozen tool server, which may have some unread, is ended sooner, or the chaos run fails. The proxies delay only replies.
 */
export const RETRY_AFTER_MS = 60_000;

/** The ledger never honours a key. It only writes it down, where the probe reads it. */
const RULE = {
  tool: PROBE_TOOL,
  arguments: { label: '${{ args.label }}:probe', of: '${{ args.label }}' },
  happened: 'result.calls.exists(c, c.key == key)',
  result: '${{ result.calls.filter(c, c.key == key)[0] }}',
  retry_after: `${RETRY_AFTER_MS / 1000} seconds`,
};

/** One ledger under four names: called directly, by a pool of its own, under a limit, and started by each worker. */
export function serversOf(local: object, isReconciled: boolean) {
  const url = '${LEDGER_URL}';
  const effect = isReconciled ? { reconcile: RULE } : {};
  const tools = { effect, [GATED_TOOL]: { ...effect, requires_approval: true } };
  return {
    direct: { url, tools },
    pooled: { url, tools, pool: POOL, max_concurrent: 40 },
    limited: { url, rate_limit: '200/second', tools: { effect: { ...effect, max_concurrent: 20 } } },
    local: { ...local, tools: { effect } },
  };
}

/** Each call is labelled with its order's name and its step, and passes on the value that the last one gave. */
function call(id: string, server: string, tool: string, value = '$last.value') {
  const values = { label: `$input.name ${id}`, value, delay_ms: '$input.delay' };
  return { id, type: 'mcp', server, tool, arguments: values, output: 'last' };
}

export function orderOf(label: string | null): string {
  return label?.split(' ')[0] ?? '';
}

type Steps = readonly { readonly id: string; readonly [field: string]: unknown }[];

function inTurn(...steps: Steps) {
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

const hear = (id: string) => ({ id, type: 'event', name: EVENT, key: '$input.name', output: 'last' });
const startOnce = (id: string) => ({ id, type: 'workflow', workflow_id: 'once', input: '$input', output: 'last' });

export const UNDO = ':undo';

/** Its undo is an unsafe call to the same server, with a label of its own. */
function undoable(id: string, server: string) {
  const { tool, arguments: values } = call(id + UNDO, server, 'effect', '${{ result.value }}');
  return { ...call(id, server, 'effect'), compensate: { tool, arguments: values } };
}

const start = (id: string) => ({ id, type: 'workflow', workflow_id: id, input: '$input', output: 'last' });
const INNER = [undoable('inner', 'direct'), undoable('innermost', 'pooled')];
/** Nobody sends its event. */
const STAY = hear('never');
const FAIL = { id: 'done', type: 'fail', code: 'declined', message: 'As planned.' };
const thenFail = (...steps: Steps) => [...inTurn(...steps).slice(0, -1), FAIL];

export interface Kind {
  readonly document: object;
  /** The steps whose calls a completed run has made. `gated` is left out where it was refused. */
  readonly unsafe: readonly string[];
  readonly safe: readonly string[];
  /** The status that a run should end with, unless its user stops it. Default: completed. Its user brings `cancelled` about. */
  readonly ending?: 'completed' | 'failed' | 'cancelled';
  /** The steps that have a compensation, in the order of their calls. */
  readonly undoable?: readonly string[];
  /** How many times its user launches it at once, each time as a new request. Default: 1. */
  readonly launches?: number;
  /** Its user sends an event for each of these steps, in turn. The step passes the event's value to its tool. */
  readonly hearers?: readonly string[];
  /** Its first and last step, between whose calls a run certainly has a place in its queue. */
  readonly turn?: readonly [string, string];
}

/** The workflows that only run as children. */
export const CHILDREN = {
  child: { steps: inTurn(call('inner', 'direct', 'effect'), call('innermost', 'pooled', 'effect')) },
  completes: { steps: inTurn(...INNER) },
  fails: { steps: thenFail(...INNER) },
  stays: { steps: inTurn(...INNER, STAY) },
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
      steps: inTurn(call('before', 'direct', 'effect'), start('child'), call('after', 'direct', 'effect')),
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
  events: {
    document: {
      steps: inTurn(
        call('before', 'direct', 'effect'),
        hear('one'),
        call('first', 'direct', 'effect'),
        hear('two'),
        call('second', 'direct', 'effect'),
      ),
    },
    unsafe: ['before', 'first', 'second'],
    safe: [],
    hearers: ['first', 'second'],
  },
  once: {
    document: { idempotency_key: '${{ input.name }}', steps: inTurn(call('only', 'direct', 'effect')) },
    unsafe: ['only'],
    safe: [],
    launches: 3,
  },
  shared_child: {
    document: {
      steps: inTurn(
        { id: 'fan', type: 'parallel', branches: [startOnce('left'), startOnce('right')] },
        call('after', 'direct', 'effect'),
      ),
    },
    unsafe: ['only', 'after'],
    safe: [],
  },
  queued: {
    document: {
      concurrency: { key: '${{ input.lane }}', limit: LANE_LIMIT },
      steps: inTurn(call('enter', 'direct', 'effect'), hear('one'), call('leave', 'direct', 'effect')),
    },
    unsafe: ['enter', 'leave'],
    safe: [],
    hearers: ['leave'],
    turn: ['enter', 'leave'],
  },
  saga: {
    document: { steps: thenFail(undoable('before', 'direct'), start('completes'), undoable('after', 'limited')) },
    unsafe: [],
    safe: [],
    ending: 'failed',
    undoable: ['before', 'inner', 'innermost', 'after'],
  },
  saga_of_failing_child: {
    document: { steps: inTurn(undoable('before', 'pooled'), start('fails')) },
    unsafe: [],
    safe: [],
    ending: 'failed',
    undoable: ['before', 'inner', 'innermost'],
  },
  saga_cancelled: {
    document: { steps: inTurn(undoable('before', 'direct'), start('stays')) },
    unsafe: [],
    safe: [],
    ending: 'cancelled',
    undoable: ['before', 'inner', 'innermost'],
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
