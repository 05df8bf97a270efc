import { receivedKey } from '@belay/connectors';
import { findReconcileRule, type ReadRule, type Signal } from '@belay/engine';
import type { CallingRun } from '@belay/runtime';
import type { WorkerContext } from '../worker-context.ts';
import { idempotencyKeyOf } from './send-call.ts';

/** Gives the engine what it needs to reconcile a call. It contacts nothing, so it works while the server is down. */
export function readRule({ settings }: WorkerContext, { runId, plan }: CallingRun, command: ReadRule): Signal {
  const { path, target, round, origin } = command;
  const idempotencyKey = idempotencyKeyOf(runId, command);
  // A workflow's own MCP server wins over an HTTP service of the same name.
  const isOwn = target.kind === 'tool' && plan.servers?.some(({ name }) => name === target.server);
  const key = isOwn ? idempotencyKey : receivedKey(settings, target, { idempotencyKey, round, origin });
  return { type: 'rule_read', path, key, rule: findReconcileRule(settings, target) };
}
