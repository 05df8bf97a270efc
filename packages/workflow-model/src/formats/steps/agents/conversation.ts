import { apply, joined, listing, literal, lookUp, mapping, variable } from '../../../expressions/build.ts';
import type { Block, CallBlock, CallOptions, FlowBlock, FlowNode } from '../../../plan/blocks.ts';
import type { Expression } from '../../../plan/expression.ts';
import { assign, give } from '../../../plan/set-blocks.ts';
import type { JsonObject } from '../../../values/json.ts';
import { HIDDEN } from '../references.ts';
import { AGENTS, TOOLS, TRANSFERRED_BY } from './roster.ts';
import { withShortening } from './shortening-nodes.ts';
import { type Team, teamCalls } from './team.ts';
import { onThread, THREAD_POSITION } from './thread.ts';

export const HANDOFF_TO = '_handoff_to';

const AGENT = `${HIDDEN}agent`;
const PROMPT = `${HIDDEN}prompt`;
const HISTORY = `${HIDDEN}history`;
const CONTEXT = `${HIDDEN}context`;
const TURN = `${HIDDEN}turn`;
const OUTCOMES = `${HIDDEN}outcomes`;
const TRANSFER = `${HIDDEN}transfer`;
const CALL = `${HIDDEN}call`;
const ERROR = `${HIDDEN}error`;
const EDITED = `${HIDDEN}edited`;

export const MOST_CALLS_IN_A_TURN = 128;
const RESULT = lookUp({ kind: 'result' });

export interface Conversation {
  /** Its turns and tool calls are parts of this step, and carry its id. */
  readonly step: string;
  /** Gives one of the roster's agents. */
  readonly agent: Expression;
  readonly prompt: Expression;
  /** Gives the name of the thread that it continues. */
  readonly thread?: Expression | undefined;
  readonly schema: JsonObject | undefined;
  readonly stream: boolean;
  readonly mayTransfer: boolean;
  readonly team: Team;
  readonly options: CallOptions;
}

export function converse(conversation: Conversation): Omit<FlowBlock, 'id'> {
  const { step, thread } = conversation;
  if (!thread) return loop(conversation);
  // A turn that calls tools is in the history already, and one that answers is not.
  const answer = listing(mapping({ turn: variable(TURN), outcomes: literal([]) }));
  const last = apply('choose', apply('is_empty', variable(TURN, ['tool_calls'])), answer, literal([]));
  const history = apply('flatten', listing(variable(HISTORY), last), literal(1));
  const changes = apply('field', variable(TURN), literal('context'));
  const compaction = apply('merge', variable(CONTEXT), apply('choose', changes, changes, literal({})));
  const entry = mapping({ agent: variable(AGENT, ['id']), prompt: variable(PROMPT), history, compaction });
  return onThread(loop(conversation), step, thread, entry);
}

/**
 * An agent's loop: a turn, the tools that it asks for, and another turn, until it answers or transfers. The history
 * is rebuilt from the recorded results whenever the run is replayed, so no turn's request is ever stored.
 */
function loop(conversation: Conversation): Omit<FlowBlock, 'id'> {
  const [TAKE_TURN, CALL_TOOLS, REMEMBER, GIVE_UP, TRANSFER_NOW, REFUSE_CALLS, CORRECT, SHORTEN] = [
    0, 1, 2, 3, 4, 5, 6, 7,
  ];
  const { agent, prompt, schema } = conversation;
  const calls = variable(TURN, ['tool_calls']);
  const count = apply('count', calls);
  const tooMany = joined(
    'The model asked for ',
    count,
    ` tool calls in one turn, and the most is ${MOST_CALLS_IN_A_TURN}. Tell it to work in batches.`,
  );
  const exchange = mapping({ turn: variable(TURN), outcomes: variable(OUTCOMES) });
  const firstTransfer = apply('field', apply('compact', apply('pluck', calls, literal('transfer_to'))), literal(0));
  const shortening = withShortening({
    turn: {
      block: turn(conversation),
      next: [
        { when: variable(TURN, ['correction']), to: CORRECT },
        { when: variable(TURN, ['failure']), to: GIVE_UP },
        { when: apply('greater_than', count, literal(MOST_CALLS_IN_A_TURN)), to: REFUSE_CALLS },
        { when: apply('not', apply('is_empty', calls)), to: CALL_TOOLS },
      ],
    },
    context: CONTEXT,
    turnAt: TAKE_TURN,
    addedAt: SHORTEN,
  });
  const nodes: FlowNode[] = [
    shortening.turn,
    {
      block: {
        kind: 'each',
        id: 'tools',
        output: OUTCOMES,
        over: calls,
        as: CALL,
        indexAs: `${HIDDEN}index`,
        max: MOST_CALLS_IN_A_TURN,
        concurrency: MOST_CALLS_IN_A_TURN,
        body: toolCall(conversation),
      },
      next: [{ to: REMEMBER }],
    },
    {
      block: assign('remember', [
        [HISTORY, apply('flatten', listing(variable(HISTORY), listing(exchange)), literal(1))],
        [TRANSFER, firstTransfer],
      ]),
      next: [{ when: variable(TRANSFER), to: TRANSFER_NOW }, { to: TAKE_TURN }],
    },
    {
      block: give('fail', apply('fail', variable(TURN, ['failure', 'code']), variable(TURN, ['failure', 'message']))),
      next: [],
    },
    {
      block: assign('transfer', [
        [HANDOFF_TO, variable(TRANSFER)],
        [TRANSFERRED_BY, variable(AGENT, ['id'])],
      ]),
      next: [],
    },
    { block: give('refuse', apply('fail', literal('too_many_calls'), tooMany)), next: [] },
    { block: assign('correct', [[OUTCOMES, literal([])]]), next: [{ to: REMEMBER }] },
    ...shortening.added,
  ];
  return {
    kind: 'flow',
    locals: [
      [AGENT, agent],
      [PROMPT, prompt],
      [HISTORY, literal([])],
      [CONTEXT, literal({})],
      ...[TURN, OUTCOMES, TRANSFER].map((name) => [name, literal(null)] as const),
    ],
    nodes,
    result: variable(TURN, [schema ? 'answer' : 'text']),
  };
}

function turn({ step, thread, schema, stream, mayTransfer, options }: Conversation): CallBlock & { output: string } {
  const { requiresApproval: _gate, approvals: _rules, repeatable: _repeatable, ...limits } = options;
  const of = (field: string) => variable(AGENT, [field]);
  const own = apply('values', apply('pick', variable(TOOLS), of('tools')));
  const speaker = { agent: of('id'), model: of('model') };
  const opening = { instructions: of('instructions'), prompt: variable(PROMPT) };
  return {
    kind: 'call',
    id: 'turn',
    step,
    output: TURN,
    target: { kind: 'model' },
    arguments: mapping({
      ...speaker,
      ...opening,
      tools: mayTransfer ? apply('flatten', listing(own, of('transfers')), literal(1)) : own,
      output_schema: literal(schema ?? null),
      max_turns: of('max_turns'),
      max_tokens: of('max_tokens'),
      sampling: apply('field', variable(AGENT), literal('sampling')),
      stream: literal(stream),
      history: variable(HISTORY),
      ...(thread && { thread: THREAD_POSITION }),
      context: variable(CONTEXT),
    }),
    shown: apply('choose', apply('is_empty', variable(HISTORY)), mapping({ ...speaker, ...opening }), mapping(speaker)),
    options: limits,
  };
}

/**
 * Makes one tool call and gives a `ToolOutcome` for the model. An unknown outcome fails the step instead, because the
 * model might simply make the call again.
 */
function toolCall({ step, options, stream, team }: Conversation): FlowBlock {
  const MAKE = 1;
  const asked = (field: string) => variable(CALL, [field]);
  const call: Block = {
    kind: 'call',
    id: 'call',
    step,
    target: { kind: 'chosen', choice: asked('choice') },
    arguments: asked('arguments'),
    editsTo: EDITED,
    options,
  };
  const routed = apply('field', variable(TOOLS), asked('route'));
  const subAgent = apply('field', routed, literal('agent'));
  const more = teamCalls(team, {
    step,
    options,
    variables: { call: CALL, error: ERROR, edited: EDITED },
    asked: subAgent,
    first: MAKE + 1,
    converse: (below) =>
      converse({
        step,
        agent: apply('field', variable(AGENTS), subAgent),
        prompt: variable(CALL, ['arguments', 'message']),
        schema: undefined,
        stream,
        mayTransfer: false,
        team: below,
        options,
      }),
  });
  return {
    kind: 'flow',
    id: '',
    locals: [ERROR, EDITED, ...more.locals].map((name) => [name, literal(null)]),
    nodes: [
      { block: assign('check', []), next: [{ when: asked('choice'), to: MAKE }, ...more.next] },
      { block: call, next: [], onError: [{ except: 'unknown_outcome', variable: ERROR, to: null }] },
      ...more.nodes,
    ],
    result: withEdits(
      EDITED,
      apply(
        'choose',
        variable(ERROR),
        mapping({ error: variable(ERROR, ['message']) }),
        asked('problem'),
        mapping({ error: asked('problem') }),
        mapping({ value: RESULT }),
      ),
    ),
  };
}

/**
 * Adds the arguments that an approver edited, from the variable `edited`, to a `ToolOutcome`. Otherwise the model would
 * believe that its own values were used.
 */
export function withEdits(edited: string, outcome: Expression): Expression {
  return apply('merge', outcome, apply('compact', mapping({ edited_arguments: variable(edited) })));
}
