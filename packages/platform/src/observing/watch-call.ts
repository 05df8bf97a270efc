import type { SendCall } from '@belay/engine';
import type { CallingRun, CallWatch } from '@belay/runtime';
import type { Settings } from '@belay/settings';
import type { CallTarget } from '@belay/workflow-model';
import type { Instruments } from './instruments.ts';

export function watchCall(
  { settings, logger, metrics, tracer, isVerbose }: Instruments,
  { runId, namespace }: CallingRun,
  target: CallTarget,
  { step, path, attempt }: SendCall,
  parent: string | undefined,
): CallWatch {
  const { kind } = target;
  const sentAt = performance.now();
  const span = tracer?.start({
    name: describe(target),
    kind: kind === 'workflow' ? 'PRODUCER' : 'CLIENT',
    parent,
    runId,
    attributes: {
      'belay.run.id': runId,
      'belay.step.id': step,
      'belay.step.path': path,
      'belay.step.attempt': attempt,
    },
  });
  return {
    traceparent: span?.traceparent,
    end(ending) {
      const ms = performance.now() - sentAt;
      const { kind: outcome, usage } = ending;
      span?.end({ 'belay.call.outcome': outcome }, 'message' in ending ? outcome : undefined);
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

/** The number is a provider's, and a counter throws on one that is negative or not finite. */
function countable(tokens: number): number {
  return Number.isFinite(tokens) && tokens > 0 ? tokens : 0;
}
