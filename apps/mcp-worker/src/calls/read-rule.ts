import { receivedKey } from '@belay/connectors';
import { findReconcileRule, type ReadRule, type Signal } from '@belay/engine';
import type { WorkerContext } from '../worker-context.ts';
import { idempotencyKeyOf } from './send-call.ts';

/** Gives the engine what it needs to reconcile a call. It contacts nothing, so it works while the server is down. */
export function readRule({ settings }: WorkerContext, runId: string, command: ReadRule): Signal {
  const { path, target, round, origin } = command;
  const key = receivedKey(settings, target, { idempotencyKey: idempotencyKeyOf(runId, command), round, origin });
  return { type: 'rule_read', path, key, rule: findReconcileRule(settings, target) };
}
