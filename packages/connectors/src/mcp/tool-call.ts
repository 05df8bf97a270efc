import { setTimeout as sleep } from 'node:timers/promises';
import { type CallOutcome, isAnnotatedSafe } from '@belay/engine';
import {
  type CallRequest,
  isPooled,
  type PreparedCall,
  type ServerSettings,
  type ToolDescription,
  type Unprepared,
} from '@belay/runtime';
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
import { errorOutcome, resultTooLarge } from '../results/call-result.ts';
import { withSettings } from '../tools/with-settings.ts';
import type { Connection } from './connection.ts';
import { readInputRequired, resumption } from './questions/input-required.ts';
import type { ServerContext } from './server-context.ts';
import { outcomeOfResult } from './tool-result.ts';
import {
  awaitTask,
  cancelTask,
  firstPoll,
  followTask,
  pollTask,
  storedTask,
  TAKES_TASKS,
  type TaskHost,
  taskIn,
  wantsTask,
} from './tool-task.ts';
import { OVERSIZED, UNUSABLE } from './wire/inbound.ts';

export interface ToolHost {
  readonly connection: Connection;
  readonly taskTools: ReadonlySet<string>;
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
    cancel: (state) => cancelTask(taskHostOf(tool, host), storedTask(state)?.taskId ?? ''),
  };
  return withSettings(call, toolSettings);
}

function send(tool: ToolDescription, request: CallRequest, host: ToolHost): Promise<CallOutcome> {
  const isOlderTask = host.taskTools.has(tool.name) && !host.connection.isStateless;
  return isOlderTask ? callAsOlderTask(tool, request, host) : callTool(tool, request, host);
}

/** Before 2026-07-28, a task's progress goes on under the token of the request that began it. */
async function callAsOlderTask(tool: ToolDescription, request: CallRequest, host: ToolHost): Promise<CallOutcome> {
  using progress = host.connection.followProgress(request.onProgress);
  return await callTool(tool, request, host, { progressToken: progress.token });
}

async function callTool(
  tool: ToolDescription,
  request: CallRequest,
  host: ToolHost,
  olderTaskMeta?: JsonObject,
): Promise<CallOutcome> {
  const { connection, context } = host;
  const args = numbersForSchema(request.arguments, tool.inputSchema);
  const { signal, resume, traceparent } = request;
  const onProgress = olderTaskMeta ? undefined : request.onProgress;
  const source = `The tool "${context.name}.${tool.name}"`;
  if (resume && !connection.isStateless) {
    const message = `${source} cannot take its answer: the server now speaks an older revision, and would begin the call again.`;
    return { kind: 'refused', code: 'cannot_resume', message, uncertain: true };
  }
  if (connection.isSuspect) {
    const message = `The server "${context.name}" has just left a call unanswered, so this one waits for a probe.`;
    return { kind: 'not_sent', message };
  }
  const begun = storedTask(resume?.state);
  if (begun) return pollTask(taskHostOf(tool, host), request, begun);
  let taskMeta = olderTaskMeta ?? (host.taskTools.has(tool.name) ? TAKES_TASKS : undefined);
  const meta = { 'belay/idempotencyKey': request.idempotencyKey, ...(traceparent && { traceparent }) };
  const headers = {
    ...(connection.isStatelessHttp && parameterHeaders(tool.inputSchema, args)),
    ...(traceparent && { traceparent }),
  };
  const asker = connection.isStateless
    ? undefined
    : { ask: request.ask.bind(request), mayAsk: host.settings.tools.get(tool.name)?.asksForInput !== false };
  const deadline = performance.now() + request.timeoutMs;
  const late = (): CallOutcome => ({
    kind: 'timed_out',
    message: `${source} did not finish within ${request.timeoutMs / 1000} s.`,
  });
  let params = olderTaskMeta ? { task: {} } : resume && resumption(resume);
  let { timeoutMs } = request;
  for (let exchange = 0; ; exchange++) {
    const call = { name: tool.name, arguments: args, ...params };
    const post = () =>
      connection.request('tools/call', call, {
        signal,
        onProgress,
        meta: taskMeta ? { ...meta, ...taskMeta } : meta,
        headers,
        asker,
        mayWrite: request.mayWrite,
        timeoutMs,
      });
    let reply = await post();
    // From 2026-07-28 a tool need not say in the list that it runs as a task. This refusal says so, and proves that it
    // has not begun. To offer every server a task would turn quick calls into polls.
    if (!taskMeta && wantsTask(reply)) {
      taskMeta = TAKES_TASKS;
      reply = await post();
    }
    if (exchange > 0) {
      // Even if this request was not sent, an earlier one was, so the call may have had an effect.
      if (reply.kind === 'timed_out') return late();
      if (reply.kind === 'not_sent') return { kind: 'interrupted', message: reply.message };
    }
    // The refusal of a later request says nothing of what the tool did in the earlier ones.
    const isFirstRequest = exchange === 0 && !resume;
    if (reply.kind === 'rpc_error') {
      if (reply.code === OVERSIZED) return resultTooLarge(source, context.resultBytes);
      if (reply.code === UNUSABLE)
        return { kind: 'interrupted', message: `${source} gave an answer that cannot be used: ${reply.message}.` };
      const { code = null, message, data } = reply;
      const relayed = request.wantsWhole && {
        whole: { error: { code, message, ...(data !== undefined && { data }) } },
      };
      if (isFirstRequest && proofOfRpcError('mcp', reply.code, mayMeanBadResult(tool, request.arguments)) === 'failed')
        return { ...errorOutcome('tool_error', reply.message), ...relayed };
      const error =
        reply.code === undefined ? 'an error with no code' : `the JSON-RPC error ${JSON.stringify(reply.code)}`;
      return {
        kind: 'interrupted',
        message: `${source} got ${error} in place of a result: ${reply.message}`,
        ...relayed,
      };
    }
    if (!isFirstRequest && (reply.kind === 'error' || reply.kind === 'refused'))
      return { kind: 'interrupted', message: reply.message };
    if (reply.kind !== 'answer') return reply;
    const task = taskIn(reply.result);
    if (task) return await goOnWithTask(tool, task, request, host);
    if (reply.result.resultType !== 'input_required')
      return outcomeOfResult(reply.result, source, context.resultBytes, request.wantsWhole);
    const next = readInputRequired(reply.result, source, context.resultBytes);
    if (next.kind !== 'again') return next;
    params = next.params;
    const pause = Math.min(FIRST_PAUSE_MS * 2 ** exchange, LONGEST_PAUSE_MS, deadline - performance.now());
    await sleep(Math.max(pause, 0), undefined, { signal }).catch(() => {});
    if (signal.aborted) return { kind: 'interrupted', message: `${source} was stopped before it finished.` };
    timeoutMs = deadline - performance.now();
    if (timeoutMs <= 0) return late();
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

/**
 * A task that any worker can reach is left to the engine, which records its id and polls it. Any other is followed
 * within the call. So is one of a pooled server, since only a pool's worker may reach that, and its limits count calls.
 */
function goOnWithTask(
  tool: ToolDescription,
  { taskId }: JsonObject,
  request: CallRequest,
  host: ToolHost,
): CallOutcome | Promise<CallOutcome> {
  const { connection, settings } = host;
  const tasks = taskHostOf(tool, host);
  if (typeof taskId !== 'string')
    return { kind: 'interrupted', message: `${tasks.source} answered with a task that has no "taskId".` };
  if (!connection.isStateless)
    return awaitTask(tasks, request, taskId, settings.tools.get(tool.name)?.asksForInput !== false);
  const isReachable = connection.isStatelessHttp && !settings.perRun && !isPooled(settings, tool.name);
  return isReachable ? firstPoll(taskId) : followTask(tasks, request, taskId);
}

function taskHostOf(tool: ToolDescription, { connection, context }: ToolHost): TaskHost {
  return { connection, source: `The tool "${context.name}.${tool.name}"`, resultBytes: context.resultBytes };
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
