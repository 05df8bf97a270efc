import type { CallOutcome } from '@belay/engine';
import type { PreparedCall, ServerSettings, ToolDescription } from '@belay/runtime';
import { errorOutcome, limitResult, resultTooLarge } from '../results/result-limit.ts';
import { withSettings } from '../tools/with-settings.ts';
import type { Connection } from './connection.ts';
import { parameterHeaders } from './http/parameter-headers.ts';
import type { Reply } from './requests.ts';
import type { ServerContext } from './server-context.ts';
import { textOfResult, valueOfResult } from './tool-result.ts';
import { OVERSIZED } from './wire/inbound.ts';

/** Holds no state of its own, so one serves every call to the tool on this connection. */
export function prepareToolCall(
  connection: Connection,
  tool: ToolDescription,
  settings: ServerSettings,
  context: ServerContext,
): PreparedCall {
  const source = `The tool "${context.name}.${tool.name}"`;
  const isAnnotatedSafe = tool.annotations?.readOnlyHint === true || tool.annotations?.idempotentHint === true;
  const call: PreparedCall = {
    kind: 'prepared',
    policy: settings.trustAnnotations && isAnnotatedSafe ? { annotatedSafe: true } : {},
    async send({ arguments: args, idempotencyKey, timeoutMs, signal, onProgress }) {
      const meta = { 'belay/idempotencyKey': idempotencyKey };
      const headers = connection.mirrorsParameters ? parameterHeaders(tool.inputSchema, args) : undefined;
      const options = { timeoutMs, signal, onProgress, meta, headers };
      const reply = await connection.request('tools/call', { name: tool.name, arguments: args }, options);
      return outcomeOf(reply, source, context.resultBytes);
    },
  };
  return withSettings(call, settings.tools.get(tool.name));
}

function outcomeOf(reply: Reply, source: string, resultBytes: number): CallOutcome {
  if (reply.kind === 'rpc_error') {
    return reply.code === OVERSIZED ? resultTooLarge(source, resultBytes) : toolError(reply.message);
  }
  if (reply.kind !== 'answer') return reply;
  const { result } = reply;
  if (result.resultType === 'input_required') {
    return toolError(`${source} asked for more input, which Belay does not give. Pass all it needs as arguments.`);
  }
  if (typeof result.resultType === 'string' && result.resultType !== 'complete') {
    return { kind: 'interrupted', message: `${source} answered with a "${result.resultType}" instead of a result.` };
  }
  if (result.isError !== true) return limitResult(valueOfResult(result), source, resultBytes);
  const details = limitResult(result.structuredContent ?? null, source, resultBytes);
  const structured = details.kind === 'result' && details.value !== null ? JSON.stringify(details.value) : '';
  return toolError(textOfResult(result) || structured || `${source} failed, and gave no reason.`);
}

function toolError(message: string): CallOutcome {
  return errorOutcome('tool_error', message);
}
