import { quote } from '../../../diagnostics/wording.ts';
import { apply, joined, literal, mapping, variable } from '../../../expressions/build.ts';
import type { Block, FlowBlock, FlowNode } from '../../../plan/blocks.ts';
import { assign } from '../../../plan/set-blocks.ts';
import { withEdits } from '../../steps/agents/conversation.ts';
import type { Guide } from '../guide.ts';
import { orderOf, START_OF_ORDER } from '../order-check.ts';
import { GUIDANCE_TOOL, sectionTexts } from '../render.ts';
import { approval } from '../run/approval.ts';
import { CHAT_STEPS } from './chat-steps.ts';
import { guideCall, type ServedTool } from './served-tool.ts';

/** The variable that holds the model's `ToolCall`. */
export const ASKED = 'asked';

const [OUT_OF_ORDER, BEGIN, APPROVE_START, ROUTE, ADVANCE, GUIDANCE, FIRST_TOOL] = [1, 2, 3, 4, 5, 6, 7];

/**
 * A failed call is reported to the model, unless its outcome is unknown. That ends the chat, because the model might
 * simply make the call again.
 */
const TELL_MODEL: FlowNode['onError'] = [{ except: 'unknown_outcome', variable: 'error', to: null }];

/** The variables that keep their values from one tool call to the next. */
export function callVariables(guide: Guide): NonNullable<FlowBlock['locals']> {
  return [
    ['order', literal(START_OF_ORDER)],
    ['started', literal(!guide.settings.requires_approval)],
  ];
}

/** Checks the order, passes the gates and makes the call. It gives a `ToolOutcome`. */
export function takeCall(guide: Guide, tools: readonly ServedTool[], strict: boolean): FlowBlock {
  const [route, problem] = [variable(ASKED, ['route']), variable(ASKED, ['problem'])];
  const [inOrder, warning] = [variable('verdict', ['inOrder']), variable('verdict', ['message'])];
  const question = mapping({ jobs: literal(orderOf(guide)), state: variable('order'), tool: route });
  const toTool = tools.map(({ name }, index) => ({
    when: apply('equals', route, literal(name)),
    to: FIRST_TOOL + index,
  }));
  const isGuidance = apply('not', apply('is_one_of', route, literal(tools.map(({ name }) => name))));
  const refusal = apply('fail', literal('out_of_order'), joined(warning, ' The call was not made.'));
  const guidance = apply(
    'pick_sections',
    literal(sectionTexts(guide)),
    variable(ASKED, ['arguments', 'section_names']),
  );
  // A tool's block has the tool's name as its id, so the other blocks need ids that no tool can have.
  const nodes: FlowNode[] = [
    {
      block: assign(':check', [['verdict', apply('choose', route, apply('check_order', question))]]),
      next: [
        { when: problem, to: null },
        { when: isGuidance, to: GUIDANCE },
        { when: inOrder, to: BEGIN },
        { to: OUT_OF_ORDER },
      ],
    },
    {
      block: {
        kind: 'set',
        id: CHAT_STEPS.order,
        step: CHAT_STEPS.order,
        assignments: [],
        result: strict ? refusal : warning,
      },
      next: [{ to: BEGIN }],
      onError: TELL_MODEL,
    },
    { block: assign(':begin', []), next: [{ when: variable('started'), to: ROUTE }, { to: APPROVE_START }] },
    { block: startGate(guide), next: [{ to: ROUTE }], onError: TELL_MODEL },
    { block: assign(':route', [['started', literal(true)]]), next: toTool },
    {
      block: assign(':advance', [
        ['order', apply('choose', inOrder, variable('verdict', ['state']), variable('order'))],
      ]),
      next: [],
    },
    {
      block: {
        kind: 'set',
        id: GUIDANCE_TOOL,
        step: GUIDANCE_TOOL,
        output: 'result',
        assignments: [],
        result: guidance,
      },
      next: [],
      onError: TELL_MODEL,
    },
    ...tools.map((tool) => ({
      block: { ...guideCall(tool, variable(ASKED, ['arguments'])), output: 'result', editsTo: 'edited' },
      next: [{ to: ADVANCE }],
      onError: TELL_MODEL,
    })),
  ];
  const failure = variable('error', ['message']);
  const isWarned = strict ? literal(false) : warning;
  return {
    kind: 'flow',
    id: '',
    locals: ['verdict', 'result', 'error', 'edited'].map((name) => [name, literal(null)]),
    nodes,
    result: withEdits(
      'edited',
      apply(
        'choose',
        problem,
        mapping({ error: problem }),
        failure,
        mapping({ error: apply('choose', isWarned, joined(failure, '\nWarning: ', warning), failure) }),
        isWarned,
        mapping({ value: mapping({ warning, result: variable('result') }) }),
        mapping({ value: variable('result') }),
      ),
    ),
  };
}

/**
 * `settings.requires_approval` asks for an approval before a job starts. A chat has no start of a job, so it asks
 * before its first call.
 */
function startGate({ name, settings }: Guide): Block {
  const prompt = `Let the chat use the tools of the guide ${quote(name)}?${settings.dangerous ? ' It is marked as dangerous.' : ''}`;
  return approval(
    CHAT_STEPS.start,
    CHAT_STEPS.start,
    prompt,
    mapping({ first_call: variable(ASKED, ['route']) }),
    settings.requires_approval,
  );
}
