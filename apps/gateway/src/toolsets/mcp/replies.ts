// What a toolset's caller gets. An MCP server's reply is passed on as it came, and anything else is made to look like one.
import type { Failure, RunStatus } from '@belay/engine';
import { hasScope, lastWholeReply, type Principal, readJson, type WorkItem } from '@belay/runtime';
import type { CallResult } from '@belay/store';
import { isJsonObject, type Json, type JsonObject, numbersForSchema } from '@belay/workflow-model';
import { type CallToolResult, isSpecType, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { RelayedError } from '../../mcp/calls/call.ts';
import { toolFailure, toolResult } from '../../mcp/calls/results.ts';
import { viewItem } from '../../mcp/cases/case-views.ts';
import type { AdmittedCall } from '../held-calls.ts';
import type { ToolsetTool } from '../toolset-tools.ts';
import { heldAdvice } from './follow-call.ts';
import { shownFailure } from './shown-failure.ts';

interface ShownCall extends AdmittedCall {
  /** Undefined while its server is down. */
  readonly tool: ToolsetTool | undefined;
  /** The client speaks 2026-07-28, in which structured content need not be an object. */
  readonly isNewest: boolean;
}

/** Throws the server's JSON-RPC error, if the call ended in one. */
export function endedReply(ended: CallResult, call: ShownCall): CallToolResult {
  const reply = outcomeOf(ended, call);
  if (!call.mayBeAnswered) return reply;
  // A model sees no `_meta`. The note comes last, so that the tool's own blocks keep their places.
  const text = `Note from Belay: this is the result of your earlier call with the same arguments (run ${call.runId}). No new call was made. If you meant to make another, call the tool again.`;
  return { ...reply, content: [...reply.content, { type: 'text', text }] };
}

/** For a run that ended before anyone said whether the call had its effect. */
export function unknownReply({ status }: CallResult, call: ShownCall): CallToolResult {
  const message = `Nobody knows whether this call had its effect, so repeating it makes no new call. Tell your user. An operator can settle it by retrying the run ${call.runId}.`;
  return ownReply(toolFailure({ code: 'unknown_outcome', message }, { status }), call);
}

function outcomeOf(ended: CallResult, call: ShownCall): CallToolResult {
  const { status } = ended;
  if (call.isHidden) {
    const message = `Someone else started this run, and this key may see only its status: ${status}.`;
    return ownReply(
      status === 'completed' ? toolResult({ status, message }) : toolFailure({ code: status, message }),
      call,
    );
  }
  const error: Failure | null = JSON.parse(ended.error ?? 'null');
  const { result } = lastWholeReply(ended.events ?? []) ?? {};
  // The run may have ended in another way than its last reply says, as when a person gave its result.
  const isFinal =
    isJsonObject(result) && (result.isError === true ? error?.code === 'tool_error' : status === 'completed');
  const relayed = isFinal && relay(result, call);
  if (relayed) return withRunId(relayed, call);
  if (status === 'completed') return withRunId(resultOf(readJson(ended.output)), call);
  const rpcError = status === 'failed' && (error?.code === 'tool_error' || !call.joined) && rpcErrorIn(ended);
  if (rpcError) throw rpcError;
  const message = `The call was ${status.replace('_', ' ')}. If it had been sent by then, it may have had its effect.`;
  return ownReply(toolFailure(error ? shownFailure(error) : { code: status, message }, { status }), call);
}

/** It is an error result, so that no client takes it for the tool's answer, or checks it against the tool's schema. */
export function heldReply(
  principal: Principal,
  status: RunStatus,
  items: readonly WorkItem[],
  call: ShownCall,
): CallToolResult {
  const workItems = items.map((item) =>
    hasScope(principal, 'read') || item.kind === 'input' || item.kind === 'authorization'
      ? viewItem(item)
      : { id: item.id, kind: item.kind },
  );
  const body = { status, runId: call.runId, ...(items.length > 0 && { workItems }), next: heldAdvice(items) };
  return ownReply({ ...toolResult(body), isError: true }, call);
}

export function rpcErrorIn({ events }: CallResult): RelayedError | undefined {
  const { error } = lastWholeReply(events ?? []) ?? {};
  if (!isJsonObject(error) || typeof error.message !== 'string') return undefined;
  const { code, message, data } = error;
  return new RelayedError(Number.isInteger(code) ? Number(code) : ProtocolErrorCode.InternalError, message, data);
}

export function withRunId(result: CallToolResult, { runId, joined }: AdmittedCall): CallToolResult {
  return { ...result, _meta: { ...result._meta, 'belay/runId': runId, ...(joined && { 'belay/joined': true }) } };
}

export function textOnly({ content, isError }: CallToolResult): CallToolResult {
  return { content, isError };
}

/** Some clients check even an error's structured content against the tool's output schema. */
function ownReply(result: CallToolResult, call: ShownCall): CallToolResult {
  return withRunId(call.tool && !call.tool.listed.outputSchema ? result : textOnly(result), call);
}

/** Undefined if the result breaks the protocol, so that clients would refuse it. */
function relay(whole: JsonObject, { tool, isNewest }: ShownCall): CallToolResult | undefined {
  const { resultType: _, content, structuredContent: data = null, isError = null, _meta: meta, ...rest } = whole;
  // The protocol's own keys describe the server's connection to Belay, not the client's.
  const kept = Object.entries(isJsonObject(meta) ? meta : {}).filter(
    ([key]) => !key.startsWith('io.modelcontextprotocol/') && key !== 'belay/joined',
  );
  const hasData = isNewest ? data !== null : isJsonObject(data);
  const result: unknown = {
    ...rest,
    content: content ?? [],
    ...(hasData && { structuredContent: numbersForSchema(data, tool?.listed.outputSchema) }),
    ...(isError !== null && { isError }),
    _meta: Object.fromEntries(kept),
  };
  return isCallToolResult(result) ? result : undefined;
}

function isCallToolResult(result: unknown): result is CallToolResult {
  return isSpecType.CallToolResult(result);
}

function resultOf(value: Json): CallToolResult {
  if (isJsonObject(value)) return toolResult(value);
  return { content: [{ type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) }] };
}
