import { setTimeout as sleep } from 'node:timers/promises';
import { type CallOutcome, isAnnotatedSafe } from '@belay/engine';
import type { CallRequest, PreparedCall, ServerSettings, ToolDescription, Unprepared } from '@belay/runtime';
import {
  bareNumberText,
  isJsonObject,
  type Json,
  type JsonObject,
  numbersForSchema,
  ownField,
  schemaFault,
  schemaProblems,
} from '@belay/workflow-model';
import { proofOfRpcError } from '../proof.ts';
import { errorOutcome, limitResult, resultTooLarge } from '../results/call-result.ts';
import { withSettings } from '../tools/with-settings.ts';
import type { Connection } from './connection.ts';
import { readInputRequired, resumption } from './questions/input-required.ts';
import type { Reply } from './reply.ts';
import type { ServerContext } from './server-context.ts';
import { remarkOf, textOfResult, valueOfResult } from './tool-result.ts';
import { OVERSIZED } from './wire/inbound.ts';

export interface ToolHost {
  readonly connection: Connection;
  readonly settings: ServerSettings;
  readonly context: ServerContext;
  /** Asks the server for its tools now. */
  reread(): Promise<readonly ToolDescription[] | Unprepared>;
  /** Opens a connection for this one call. */
  callOnOwnConnection(
    signal: AbortSignal,
    call: (connection: Connection) => Promise<CallOutcome>,
  ): Promise<CallOutcome>;
}

const FIRST_PAUSE_MS = 25;
const LONGEST_PAUSE_MS = 1000;

/** The prepared call holds no state, so every call to this tool on this connection can share it. */
export function prepareToolCall(tool: ToolDescription, host: ToolHost): PreparedCall {
  const { connection, settings } = host;
  const toolSettings = settings.tools.get(tool.name);
  const needsOwnConnection = toolSettings?.asksForInput === true && !connection.isStateless && !settings.perRun;
  const call: PreparedCall = {
    kind: 'prepared',
    policy: {
      ...(isAnnotatedSafe(tool.annotations, settings.trustAnnotations) && { annotatedSafe: true }),
      ...(settings.perRun && { connection: host.context.name }),
    },
    schemas: tool,
    async isStillAnnotatedSafe() {
      const tools = await host.reread();
      if ('kind' in tools) return tools;
      return isAnnotatedSafe(tools.find(({ name }) => name === tool.name)?.annotations, settings.trustAnnotations);
    },
    send: (request) =>
      needsOwnConnection
        ? host.callOnOwnConnection(request.signal, (own) => send(tool, request, { ...host, connection: own }))
        : send(tool, request, host),
  };
  return withSettings(call, toolSettings);
}

async function send(tool: ToolDescription, request: CallRequest, host: ToolHost): Promise<CallOutcome> {
  const { connection, context } = host;
  const args = numbersForSchema(request.arguments, tool.inputSchema);
  const { signal, onProgress, resume, traceparent } = request;
  const source = `The tool "${context.name}.${tool.name}"`;
  if (resume && !connection.isStateless) {
    const message = `${source} cannot take its answer: the server now speaks an older revision, and would begin the call again.`;
    return { kind: 'refused', code: 'cannot_resume', message, uncertain: true };
  }
  if (connection.isSuspect) {
    const message = `The server "${context.name}" has just left a call unanswered, so this one waits for a probe.`;
    return { kind: 'not_sent', message };
  }
  const options = {
    signal,
    onProgress,
    meta: { 'belay/idempotencyKey': request.idempotencyKey, ...(traceparent && { traceparent }) },
    headers: {
      ...(connection.mirrorsParameters && parameterHeaders(tool.inputSchema, args)),
      ...(traceparent && { traceparent }),
    },
    asker: connection.isStateless
      ? undefined
      : { ask: request.ask.bind(request), mayAsk: host.settings.tools.get(tool.name)?.asksForInput !== false },
  };
  const deadline = performance.now() + request.timeoutMs;
  const late: CallOutcome = {
    kind: 'timed_out',
    message: `${source} did not finish within ${request.timeoutMs / 1000} s.`,
  };
  let params = resume && resumption(resume);
  let { timeoutMs } = request;
  for (let exchange = 0; ; exchange++) {
    const reply = await connection.request(
      'tools/call',
      { name: tool.name, arguments: args, ...params },
      { ...options, timeoutMs },
    );
    if (exchange > 0) {
      // Even if this request was not sent, an earlier one was, so the call may have had an effect.
      if (reply.kind === 'timed_out') return late;
      if (reply.kind === 'not_sent') return { kind: 'interrupted', message: reply.message };
    }
    // The refusal of a later request says nothing of what the tool did in the earlier ones.
    const isFirstRequest = exchange === 0 && !resume;
    if (reply.kind === 'rpc_error') {
      if (reply.code === OVERSIZED) return resultTooLarge(source, context.resultBytes);
      if (isFirstRequest && proofOfRpcError('mcp', reply.code, mayMeanBadResult(tool, request.arguments)) === 'failed')
        return errorOutcome('tool_error', reply.message);
      const error = `the JSON-RPC error ${JSON.stringify(reply.code ?? null)}`;
      return { kind: 'interrupted', message: `${source} got ${error} in place of a result: ${reply.message}` };
    }
    if (!isFirstRequest && (reply.kind === 'error' || reply.kind === 'refused'))
      return { kind: 'interrupted', message: reply.message };
    if (reply.kind !== 'answer' || reply.result.resultType !== 'input_required') {
      return outcomeOf(reply, source, context.resultBytes);
    }
    const next = readInputRequired(reply.result, source, context.resultBytes);
    if (next.kind !== 'again') return next;
    params = next.params;
    const pause = Math.min(FIRST_PAUSE_MS * 2 ** exchange, LONGEST_PAUSE_MS, deadline - performance.now());
    await sleep(Math.max(pause, 0), undefined, { signal }).catch(() => {});
    if (signal.aborted) return { kind: 'interrupted', message: `${source} was stopped before it finished.` };
    timeoutMs = deadline - performance.now();
    if (timeoutMs <= 0) return late;
  }
}

/**
 * Whether "invalid params" may mean that the tool ran and its result missed the output schema. It may if the arguments
 * fit the input schema, or if that schema is too broken to check them.
 */
function mayMeanBadResult({ inputSchema, outputSchema }: ToolDescription, args: JsonObject): boolean {
  if (!outputSchema) return false;
  return schemaFault(inputSchema) !== undefined || schemaProblems(inputSchema, args, 'arguments').length === 0;
}

function outcomeOf(reply: Exclude<Reply, { kind: 'rpc_error' }>, source: string, resultBytes: number): CallOutcome {
  if (reply.kind !== 'answer') return reply;
  const { result } = reply;
  if (typeof result.resultType === 'string' && result.resultType !== 'complete') {
    return { kind: 'interrupted', message: `${source} answered with a "${result.resultType}" instead of a result.` };
  }
  if (result.isError !== true) {
    const outcome = limitResult(valueOfResult(result), source, resultBytes);
    const remark = outcome.kind === 'result' && remarkOf(result);
    return remark ? { ...outcome, remark } : outcome;
  }
  const details = limitResult(result.structuredContent ?? null, source, resultBytes);
  const structured = details.kind === 'result' && details.value !== null ? JSON.stringify(details.value) : '';
  return errorOutcome('tool_error', textOfResult(result) || structured || `${source} failed, and gave no reason.`);
}

const PLAIN = /^(?!=\?base64\?.*\?=$)[\x21-\x7e](?:[\t\x20-\x7e]*[\x21-\x7e])?$/;

/** From 2026-07-28, an argument whose schema has `x-mcp-header` must be repeated in a header, for routers to read. */
export function parameterHeaders(schema: Json | undefined, args: JsonObject): Record<string, string> {
  const headers: Record<string, string> = {};
  if (!isJsonObject(schema) || !isJsonObject(schema.properties)) return headers;
  for (const [name, property] of Object.entries(schema.properties)) {
    const given = ownField(args, name);
    const value = bareNumberText(given) ?? given;
    const header = isJsonObject(property) ? property['x-mcp-header'] : undefined;
    if (isJsonObject(value)) Object.assign(headers, parameterHeaders(property, value));
    else if (typeof header === 'string' && value !== undefined && typeof value !== 'object') {
      const text = String(value);
      headers[`Mcp-Param-${header}`] = PLAIN.test(text) ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
    }
  }
  return headers;
}
