import { hasEnded } from '@belay/engine';
import { jsonEquals } from '@belay/workflow-model';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Call, CallOutcome } from '../../mcp/calls/call.ts';
import { reportProgress } from '../../mcp/calls/progress.ts';
import { failureOf, toolFailure, toolResult } from '../../mcp/calls/results.ts';
import { type RunWithItems, resumedRunId } from '../../mcp/calls/wait-and-ask.ts';
import { outcomeShape, viewItem } from '../../mcp/cases/case-views.ts';
import { followCall, heldAdvice } from '../../toolsets/mcp/follow-call.ts';
import type { CallableTools } from '../callable-tools.ts';
import type { GuideCallRequest, GuideCalls } from '../guide-calls.ts';
import type { PublishedGuides } from '../published-guides.ts';

export interface GuideEndpoint {
  readonly guides: PublishedGuides;
  readonly tools: CallableTools;
  readonly calls: GuideCalls;
  readonly id: string;
  readonly strict: boolean;
}

export const guideOutcomeShape = {
  ...outcomeShape,
  output: z.unknown().describe("The tool's result. Null until the call has completed."),
  warning: z.string().optional().describe('Why the call was out of order.'),
  editedArguments: z
    .unknown()
    .optional()
    .describe('Present when the approver changed the arguments: those that were used.'),
  note: z.string().optional().describe('Present when this call was a repeat, and joined an earlier one.'),
};

export async function callGuideTool(
  call: Call,
  { calls, id, strict }: GuideEndpoint,
  asked: Pick<GuideCallRequest, 'published' | 'tool' | 'values'>,
): Promise<CallOutcome> {
  const { principal, idempotencyKey } = call;
  const resumed = resumedRunId(call);
  const admitted = await (resumed
    ? calls.resume(principal, id, resumed)
    : calls.admit(principal, { ...asked, strict, idempotencyKey }));
  const { runId: caseId, warning, at, joined } = admitted;
  const remarks = {
    ...(warning !== null && { warning }),
    ...(joined && { note: `This is your call of ${new Date(at).toISOString()}. It was not made a second time.` }),
  };
  try {
    using _ = reportProgress(call, caseId);
    const reached = await followCall(call, {
      runId: caseId,
      watcher: calls.watcher,
      hold: () => calls.hold(principal, id, admitted),
      collect: () => calls.collect(principal, id, admitted),
    });
    return 'resultType' in reached ? reached : outcomeOf(reached, remarks);
  } catch (error) {
    return failureOf(error, call.problems, { caseId });
  }
}

function outcomeOf({ run, items }: RunWithItems, remarks: object): CallToolResult {
  const { id: caseId, status, input, output, error } = run;
  const used = run.steps[0]?.input ?? input;
  const body = { caseId, status, ...remarks, ...(!jsonEquals(used, input) && { editedArguments: used }), output };
  if (status === 'completed') return toolResult(body);
  if (hasEnded(status)) return toolFailure(error ?? { code: status, message: `The call was ${status}.` }, body);
  const next = heldAdvice(items);
  return toolResult({ ...body, ...(items.length > 0 && { workItems: items.map(viewItem) }), next });
}
