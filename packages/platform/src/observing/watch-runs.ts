import { hasEnded, type RunRecord, type RunStatus, type SendCall } from '@belay/engine';
import type { CallingRun, CallWatch, ClaimedRun, JournalStore, LeaseWatch, Logger } from '@belay/runtime';
import type { Settings } from '@belay/settings';
import { type CallTarget, type TurnRequest } from '@belay/workflow-model';
import type { Metrics } from '../metrics/metrics.ts';
import type { Attributes, Tracer } from '../tracing/open-tracer.ts';
import { watchModel } from './watch-models.ts';

/** A process's logger, metrics and tracer. */
export interface Instruments {
  readonly settings: Settings;
  readonly logger: Logger;
  /** Debug logging is on. It is checked first, so that the per-step lines cost nothing otherwise. */
  readonly isVerbose: boolean;
  /** Null in a process that does not listen, since nobody could read them. */
  readonly metrics: Metrics | null;
  readonly tracer: Tracer | null;
}

type StepRecord = Exclude<RunRecord, { type: 'run_status' }>;

/**
 * Logs, counts and traces a run's committed history while this worker holds its lease. Only ids and error codes are
 * reported. Values and error messages are the user's data, and stay in the run.
 */
export function watchLease(instruments: Instruments, run: ClaimedRun, workflowId: string): LeaseWatch {
  const { logger, metrics, tracer, isVerbose } = instruments;
  const { runId, namespace } = run;
  const span = tracer?.start({
    name: `run ${workflowId}`,
    kind: 'CONSUMER',
    parent: run.traceparent,
    runId,
    attributes: {
      'belay.run.id': runId,
      'belay.namespace': namespace,
      'belay.workflow.id': workflowId,
      'belay.run.recoveries': run.recoveries,
    },
  });
  const ids = { run_id: runId, namespace, workflow_id: workflowId, trace_id: span?.traceId };
  let status: RunStatus | undefined;

  function tell(
    level: 'debug' | 'info' | 'warn',
    message: string,
    { id, path }: StepRecord,
    details: Record<string, string | number | undefined>,
  ) {
    logger[level]({ ...ids, step_id: id, path, ...details }, message);
    if (level !== 'debug') span?.event(message, { 'belay.step.id': id, 'belay.step.path': path, ...details });
  }

  function step(record: StepRecord): void {
    if (record.type === 'step_ended') {
      metrics?.stepsEnded.inc({ status: record.status });
      if (record.status === 'failed') tell('warn', 'A step failed', record, { code: record.error?.code });
      else if (isVerbose) tell('debug', 'A step ended', record, { status: record.status });
    } else if (record.type === 'step_retrying') {
      metrics?.stepRetries.inc();
      tell('info', 'A step will be tried again', record, { attempt: record.attempt, delay_ms: record.delayMs });
    } else if (record.type === 'step_probed') {
      metrics?.probeVerdicts.inc({ verdict: record.verdict });
      tell('info', 'A call with an unknown outcome was probed', record, { verdict: record.verdict });
    } else if (record.type === 'item_opened') {
      tell(record.kind === 'unknown_outcome' ? 'warn' : 'info', 'A work item was opened', record, {
        kind: record.kind,
      });
    } else if (record.type === 'item_closed') {
      tell('info', 'A work item was closed', record, { status: record.status });
    }
  }

  return {
    traceparent: span?.traceparent,
    committed(records) {
      for (const record of records) {
        if (record.type !== 'run_status') step(record);
        else {
          status = record.status;
          if (record.compensation) metrics?.compensations.inc({ status: record.compensation });
          if (status === 'failed') logger.warn(ids, 'A run failed');
          else if (isVerbose && hasEnded(status)) logger.debug({ ...ids, status }, 'A run ended');
        }
      }
    },
    end: () => span?.end({ 'belay.run.status': status }, status === 'failed' ? 'run_failed' : undefined),
  };
}

export function watchCall(
  instruments: Instruments,
  { runId, namespace }: CallingRun,
  target: CallTarget,
  command: SendCall,
  parent: string | undefined,
): CallWatch {
  const { settings, logger, metrics, tracer, isVerbose } = instruments;
  const { step, path, attempt } = command;
  const { kind } = target;
  const sentAt = performance.now();
  const attributes = tracer && {
    'belay.run.id': runId,
    'belay.step.id': step,
    'belay.step.path': path,
    'belay.step.attempt': attempt,
    ...(kind === 'model' && conversationAttributes(runId, command)),
  };
  // The span of a turn or of a moderation is that of its request to the model.
  const span =
    kind === 'model' || kind === 'moderation'
      ? undefined
      : tracer?.start(callSpan(settings, target, { parent, runId, attributes: attributes ?? {} }));
  return {
    traceparent: span?.traceparent,
    watchModel: (request) =>
      watchModel(instruments, { parent: span?.traceparent ?? parent, runId, attributes: attributes ?? {} }, request),
    end(ending) {
      const ms = performance.now() - sentAt;
      const { kind: outcome, usage } = ending;
      const isToolError = outcome === 'error' && ending.code === 'tool_error';
      span?.end(
        { 'belay.call.outcome': outcome },
        isToolError ? 'tool_error' : 'message' in ending ? outcome : undefined,
      );
      if (metrics) {
        const label = labelOf(target, settings);
        metrics.stepDuration.observe({ kind, target: label }, ms / 1000);
        metrics.calls.inc({ kind, target: label, outcome });
        if (usage) {
          metrics.tokens.inc({ direction: 'input' }, countable(usage.input_tokens));
          metrics.tokens.inc({ direction: 'output' }, countable(usage.output_tokens));
        }
      }
      if (!isVerbose) return;
      const ids = { run_id: runId, namespace, trace_id: span?.traceId, step_id: step, path };
      logger.debug({ ...ids, call: describe(target), attempt, outcome, duration_ms: Math.round(ms) }, 'A call ended');
    },
  };
}

type SpanStart = Parameters<Tracer['start']>[0];

/** Names a call by OpenTelemetry's conventions for MCP and for agents, where it is one of those. */
function callSpan(settings: Settings, target: CallTarget, place: Omit<SpanStart, 'name' | 'kind'>): SpanStart {
  const span = (name: string, more?: Attributes): SpanStart => ({
    ...place,
    name,
    kind: target.kind === 'workflow' ? 'PRODUCER' : 'CLIENT',
    attributes: { ...place.attributes, ...more },
  });
  if (target.kind === 'a2a')
    return span(`invoke_agent ${target.agent}`, {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.name': target.agent,
    });
  if (target.kind !== 'tool' && target.kind !== 'service') return span(describe(target));
  const service = target.kind === 'service' ? settings.services.get(target.service) : undefined;
  const server = target.kind === 'tool' ? target.server : service?.kind === 'mcp' ? service.server : undefined;
  const tool = target.kind === 'tool' ? target.tool : target.method;
  const transport = server === undefined ? undefined : settings.servers.get(server)?.transport.kind;
  const ofTool = { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': tool, 'belay.server': server };
  if (server === undefined || transport === 'rest') return span(describe(target), ofTool);
  const network = transport && (transport === 'stdio' ? 'pipe' : 'tcp');
  return span(`tools/call ${tool}`, { ...ofTool, 'mcp.method.name': 'tools/call', 'network.transport': network });
}

/** A conversation is a thread, or else one activation of an agent: the turn's path without the turn. */
function conversationAttributes(runId: string, { path, arguments: request }: SendCall): Attributes {
  const { agent, thread }: Pick<TurnRequest, 'agent' | 'thread'> = request;
  return {
    'gen_ai.agent.name': agent,
    'gen_ai.conversation.id': thread?.id ?? `${runId}/${path.replace(/\/[^/]*$/, '')}`,
  };
}

function describe(target: CallTarget): string {
  if (target.kind === 'tool') return `tool ${target.server}.${target.tool}`;
  if (target.kind === 'service') return `service ${target.service}.${target.method}`;
  if (target.kind === 'workflow') return `workflow ${target.workflow}`;
  if (target.kind === 'skill') return `skill ${target.skill}`;
  return 'agent' in target ? `${target.kind} ${target.agent}` : target.kind;
}

/** A workflow can name any server, so only names from the settings become labels. */
function labelOf(target: CallTarget, { servers, services, agents }: Settings): string {
  const name =
    'server' in target ? target.server : 'service' in target ? target.service : 'agent' in target ? target.agent : '';
  return name === '' || servers.has(name) || services.has(name) || agents.has(name) ? name : 'other';
}

/** The count comes from the model's provider, and a Prometheus counter throws on one that is negative or not finite. */
function countable(tokens: number): number {
  return Number.isFinite(tokens) && tokens > 0 ? tokens : 0;
}

/**
 * Wraps the journal store to time commits, and to count ended runs and recovered leases. Counting from the database's
 * replies means that each is counted only once it is committed.
 */
export function watchJournal(journal: JournalStore, { logger, metrics }: Instruments): JournalStore {
  const sweep: JournalStore['sweep'] = async (request) => {
    const swept = await journal.sweep(request);
    for (const { runId, namespace, wasLeased } of swept) {
      if (!wasLeased) continue;
      metrics?.recoveries.inc();
      logger.warn({ run_id: runId, namespace }, 'A run was taken from a worker whose lease had expired');
    }
    return swept;
  };
  if (!metrics) return { ...journal, sweep };
  const append: JournalStore['append'] = async (commits) => {
    const askedAt = performance.now();
    const results = await journal.append(commits);
    metrics.commitDuration.observe((performance.now() - askedAt) / 1000);
    for (const [index, result] of results.entries())
      if (result && commits[index]?.release?.kind === 'end') metrics.runsEnded.inc({ status: result.status });
    return results;
  };
  return { ...journal, sweep, append };
}
