import { hasEnded } from '@belay/engine';
import { jsonEquals } from '@belay/workflow-model';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Call, CallOutcome } from '../../mcp/calls/call.ts';
import { reportProgress } from '../../mcp/calls/progress.ts';
import { failureOf, toolFailure, toolResult } from '../../mcp/calls/results.ts';
import { type RunWithItems, resumedRunId } from '../../mcp/calls/wait-and-ask.ts';
import { outcomeShape, viewItem } from '../../mcp/cases/case-views.ts';
import type { AdmittedCall } from '../../toolsets/held-calls.ts';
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
  { calls, strict }: GuideEndpoint,
  asked: Pick<GuideCallRequest, 'published' | 'name' | 'values'>,
): Promise<CallOutcome> {
  const { principal, idempotencyKey, signal } = call;
  const { held } = calls;
  const admitted = await calls.admit(principal, {
    ...asked,
    strict,
    idempotencyKey,
    signal,
    resumed: resumedRunId(call),
  });
  const { runId: caseId } = admitted;
  try {
    using _ = reportProgress(call, caseId);
    const reached = await followCall(call, {
      runId: caseId,
      watcher: held.watcher,
      hold: () => held.hold(caseId),
      collect: () => held.collect({ ...admitted, held: true }, signal),
    });
    return 'resultType' in reached ? reached : outcomeOf(reached, admitted);
  } catch (error) {
    return failureOf(error, call.problems, { caseId });
  }
}

function outcomeOf({ run, items }: RunWithItems, { warning, joined }: AdmittedCall): CallToolResult {
  const remarks = {
    ...(warning && { warning }),
    ...(joined && { note: `This is your call of ${run.created_at}. It was not made a second time.` }),
  };
  const { id: caseId, status, input, output, error } = run;
  const used = run.steps[0]?.input ?? input;
  const body = { caseId, status, ...remarks, ...(!jsonEquals(used, input) && { editedArguments: used }), output };
  if (status === 'completed') return toolResult(body);
  if (hasEnded(status)) return toolFailure(error ?? { code: status, message: `The call was ${status}.` }, body);
  const next = heldAdvice(items);
  return toolResult({ ...body, ...(items.length > 0 && { workItems: items.map(viewItem) }), next });
}
