import { apply, listing, literal, mapping, variable } from '../../../expressions/build.ts';
import type { CallBlock, FlowBlock, WaitBlock } from '../../../plan/blocks.ts';
import type { Expression } from '../../../plan/expression.ts';
import type { AgentTool } from '../../../plan/model-turn.ts';
import type { Plan } from '../../../plan/plan.ts';
import { assign } from '../../../plan/set-blocks.ts';
import { MOST_CALLS_IN_A_TURN } from '../../steps/agents/conversation.ts';
import { withShortening } from '../../steps/agents/shortening-nodes.ts';
import type { Guide } from '../guide.ts';
import { renderGuidePrompt } from '../render.ts';
import { CHAT_STEPS } from './chat-steps.ts';
import { notesOn, offerTools, type ServedTool } from './served-tool.ts';
import { ASKED, callVariables, takeCall } from './take-call.ts';

export interface ChatOptions {
  readonly tools: readonly ServedTool[];
  /** A sentence on each of the guide's tools that the chat goes without, so that the model can say why. */
  readonly missing?: readonly string[];
  /** Null is the default model. */
  readonly model: string | null;
  /** Refuses a call that is out of order. */
  readonly strict: boolean;
}

/** A chat whose client was killed must not hold its connections for ever. */
const IDLE_LIMIT = '12 hours';

const LISTEN: WaitBlock = {
  kind: 'wait',
  id: 'user',
  step: CHAT_STEPS.user,
  output: 'message',
  item: {
    kind: 'input',
    prompt: literal('The next message, or null to end the chat.'),
    schema: { type: ['string', 'null'], minLength: 1 },
  },
  after: literal(IDLE_LIMIT),
};

/** A whole conversation as one run: a message, the model's answer with its tool calls, and the next message. */
export function planChat(guide: Guide, options: ChatOptions): Plan {
  const [USER, ANSWER, KEEP] = [0, 1, 2];
  const exchange = mapping({ prompt: variable('message'), history: variable('history') });
  const keep = assign('keep', [
    ['past', appended('past', exchange)],
    ['history', literal([])],
  ]);
  return {
    format: 'guide',
    id: guide.id,
    name: guide.name,
    inputs: [],
    env: [],
    models: [options.model],
    longNumbers: true,
    root: {
      kind: 'flow',
      id: '',
      locals: [
        ['message', literal(null)],
        ['past', literal([])],
        ['history', literal([])],
        ['context', literal({})],
        ...callVariables(guide),
      ],
      nodes: [
        {
          block: LISTEN,
          next: [{ when: variable('message'), to: ANSWER }],
          onError: [{ code: 'timed_out', to: null }],
        },
        { block: answer(guide, options), next: [{ when: variable('message'), to: KEEP }, { to: USER }] },
        { block: keep, next: [{ to: USER }] },
      ],
      result: mapping({ messages: apply('count', variable('past')) }),
    },
  };
}

/**
 * The model's answer to one message. If a turn fails, the chat goes on. Tool calls are made one at a time, because each
 * changes which call the order check expects next.
 */
function answer(guide: Guide, options: ChatOptions): FlowBlock {
  const [TURN, CALLS, REMEMBER, OVERFLOWED, SHORTEN] = [0, 1, 2, 3, 4];
  const calls = variable('turn', ['tool_calls']);
  const goesOn = apply('not', apply('any', variable('turn', ['failure']), apply('is_empty', calls)));
  const remember = assign('remember', [
    ['history', appended('history', mapping({ turn: variable('turn'), outcomes: variable('outcomes') }))],
    ['outcomes', literal([])],
  ]);
  // A message that can never fit is forgotten, or it would burden every later one.
  const forget = assign('forget', [
    ['message', apply('choose', apply('is_empty', variable('history')), literal(null), variable('message'))],
  ]);
  const shortening = withShortening({
    turn: {
      block: turn(guide, options),
      next: [{ when: goesOn, to: CALLS }, { to: REMEMBER }],
      onError: [{ code: 'context_overflow', to: OVERFLOWED }, { to: null }],
    },
    context: 'context',
    turnAt: TURN,
    addedAt: SHORTEN,
  });
  return {
    kind: 'flow',
    id: 'answer',
    locals: [
      ['turn', literal(null)],
      ['outcomes', literal([])],
    ],
    nodes: [
      shortening.turn,
      {
        block: {
          kind: 'each',
          id: 'tools',
          output: 'outcomes',
          over: calls,
          as: ASKED,
          indexAs: 'index',
          max: MOST_CALLS_IN_A_TURN,
          concurrency: 1,
          body: takeCall(guide, options.tools, options.strict),
        },
        next: [{ to: REMEMBER }],
      },
      { block: remember, next: [{ when: goesOn, to: TURN }] },
      { block: forget, next: [] },
      ...shortening.added,
    ],
  };
}

function turn(guide: Guide, { tools, missing = [], model }: ChatOptions): CallBlock & { output: string } {
  const unlistedTools = new Map(tools.filter(({ isUnlisted }) => isUnlisted).map((tool) => [tool.name, tool]));
  const offered = offerTools(guide, tools).map(({ name, description, inputSchema }): AgentTool => {
    const found = unlistedTools.get(name);
    const unlisted = found && { server: found.server, tool: found.tool, notes: notesOn(found) };
    return { kind: 'routed', name, description, schema: inputSchema, ...(unlisted && { unlisted }) };
  });
  return {
    kind: 'call',
    id: 'turn',
    step: CHAT_STEPS.assistant,
    output: 'turn',
    target: { kind: 'model' },
    arguments: mapping({
      model: literal(model),
      instructions: literal([renderGuidePrompt(guide).text, ...missing].join('\n\n')),
      past: variable('past'),
      prompt: variable('message'),
      tools: literal(offered),
      output_schema: literal(null),
      max_turns: literal(null),
      max_tokens: literal(null),
      stream: literal(true),
      history: variable('history'),
      context: variable('context'),
    }),
    shown: literal({ model }),
    options: {},
  };
}

function appended(list: string, item: Expression): Expression {
  return apply('flatten', listing(variable(list), listing(item)), literal(1));
}
