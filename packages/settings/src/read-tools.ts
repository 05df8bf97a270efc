import type { CallLimits, ToolSettings } from '@belay/runtime';
import { type DocumentPath, readGate, readReconcile } from '@belay/workflow-model';
import type { z } from 'zod';
import type { FileReading } from './file-reading.ts';
import type { serverSchema, toolSchema } from './schema.ts';

/** Reads a server's `tools`, or a service's `methods`. */
export function readTools(
  file: FileReading,
  written: Record<string, z.output<typeof toolSchema>>,
  at: DocumentPath,
): Map<string, ToolSettings> {
  return new Map(
    Object.entries(written).map(([name, tool]) => [
      name,
      {
        ...(tool.repeatable !== undefined && { repeatable: tool.repeatable }),
        ...readGate(tool.requires_approval),
        ...(tool.idempotency_argument !== undefined && { idempotencyArgument: tool.idempotency_argument }),
        ...(tool.asks_for_input !== undefined && { asksForInput: tool.asks_for_input }),
        ...readLimits(tool),
        ...(tool.reconcile !== undefined && {
          reconcile: readReconcile(file.checking, tool.reconcile, [...at, name], 'tool'),
        }),
      },
    ]),
  );
}

export function readLimits(written: Pick<z.output<typeof toolSchema>, 'max_concurrent' | 'rate_limit'>): CallLimits {
  const { max_concurrent: maxConcurrent, rate_limit: rate } = written;
  return { ...(maxConcurrent !== undefined && { maxConcurrent }), ...(rate && { rate }) };
}

/** Turns `*` into an absent list, which means all namespaces. */
export function readNamespaces(namespaces: readonly string[]): { namespaces?: readonly string[] } {
  return namespaces.includes('*') ? {} : { namespaces };
}

/** Reads what servers, services and agents all take. */
export function readAccess(written: Pick<z.output<typeof serverSchema>, 'namespaces' | 'unsent_statuses'>) {
  const { namespaces, unsent_statuses: unsentStatuses } = written;
  return { ...readNamespaces(namespaces), ...(unsentStatuses && { unsentStatuses }) };
}
