import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import type { CallOutcome } from '@belay/engine';
import type { CallingRun, PreparedCall, Unprepared } from '@belay/runtime';
import { type JsonObject, messageOf, parseJson } from '@belay/workflow-model';
import { asUnprepared } from '../failure.ts';
import { proofOfThrow } from '../proof.ts';
import { errorOutcome, limitResult } from '../results/call-result.ts';
import { unknownFunction } from '../tools/unknown-names.ts';
import type { ServiceContext } from './service-context.ts';

type Method = (args: JsonObject, context: { idempotencyKey: string; signal: AbortSignal; runId: string }) => unknown;

type Exports = { readonly default?: unknown };

const LOAD_MS = 60_000;
const require = createRequire(import.meta.url);
/** By path, and then by namespace. */
const instances = new Map<string, Map<string, Promise<Exports>>>();

export async function prepareModuleCall(
  path: string,
  method: string,
  { runId, namespace }: CallingRun,
  stop: AbortSignal,
  { name, deadlines, resultBytes }: ServiceContext,
): Promise<PreparedCall | Unprepared> {
  const loading = { timeoutMs: LOAD_MS, signal: stop };
  const methods = await deadlines.run(`The module of the service "${name}"`, loading, () =>
    load(path, name, namespace),
  );
  if (!(methods instanceof Map)) return asUnprepared(methods);
  const run = methods.get(method);
  if (!run) return unknownFunction(name, method, [...methods.keys()]);
  const source = `The method "${name}.${method}"`;
  return {
    kind: 'prepared',
    policy: {},
    send: (request) =>
      deadlines.run(source, request, async (signal) => {
        // A copy, because the arguments share their parts with the run's variables.
        const args = structuredClone(request.arguments);
        try {
          const returned = await run(args, { idempotencyKey: request.idempotencyKey, signal, runId });
          return resultOf(returned, source, resultBytes);
        } catch (error) {
          return failureOfThrow(error, source);
        }
      }),
  };
}

async function load(path: string, service: string, namespace: string): Promise<Map<string, Method> | Unprepared> {
  try {
    const exported = await importFor(namespace, path);
    return new Map([...functionsOf(exported.default), ...functionsOf(exported)]);
  } catch (error) {
    const problem = `The module of the service "${service}" does not load: ${describe(error)}`;
    const message = `${problem}\nCorrect it, or services.${service} in belay.yaml, and restart the worker.`;
    return { kind: 'refused', code: 'invalid_service', message };
  }
}

/**
 * Node loads each address once, and remembers that it failed. The query gives each namespace an instance of its own.
 * CommonJS is also cached by its path, so the namespaces load in turn, and each takes its instance out of that cache.
 */
function importFor(namespace: string, path: string): Promise<Exports> {
  const loadOwn = async (): Promise<Exports> => {
    const exported: Exports = await import(`${pathToFileURL(path).href}?namespace=${namespace}`);
    delete require.cache[require.resolve(path)];
    return exported;
  };
  const known = instances.get(path) ?? new Map<string, Promise<Exports>>();
  const instance = known.get(namespace) ?? Promise.allSettled(known.values()).then(loadOwn);
  instances.set(path, known.set(namespace, instance));
  return instance;
}

function functionsOf(holder: unknown): [string, Method][] {
  if (holder === null || (typeof holder !== 'object' && typeof holder !== 'function')) return [];
  return Object.entries(holder).flatMap(([name, value]: [string, unknown]): [string, Method][] =>
    // Node adds the export "module.exports" to every CommonJS module.
    typeof value === 'function' && name !== 'module.exports' ? [[name, value.bind(holder)]] : [],
  );
}

function resultOf(returned: unknown, source: string, resultBytes: number): CallOutcome {
  try {
    const text: string | undefined = JSON.stringify(returned, replaceNonJson);
    return limitResult(parseJson(text ?? 'null') ?? null, source, resultBytes);
  } catch (error) {
    // Not an `error`, which a step may retry: the function has done its work.
    const message = `${source} ran, but its result cannot be made JSON. Return plain data. ${describe(error)}`;
    return { kind: 'refused', code: 'invalid_result', message };
  }
}

/**
 * A replacer for the values that JSON cannot hold. Without it, `JSON.stringify` would throw for a bigint, and silently
 * turn the others into null, `{}` or nothing.
 */
function replaceNonJson(this: Readonly<Record<string, unknown>>, key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return String(value);
  if (value instanceof Set) return [...value];
  if (value instanceof Map && new Set([...value.keys()].map(String)).size === value.size)
    return Object.fromEntries(value);
  const isLost =
    value === undefined ? Array.isArray(this) : !hasJsonForm(value) || (value === null && this[key] instanceof Date);
  if (isLost) throw new Error(`It holds ${inspect(this[key], { depth: -1 }).split('\n')[0]}${key && ` at "${key}"`}.`);
  return value;
}

function hasJsonForm(value: unknown): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  const kind = Object.prototype.toString.call(value).slice('[object '.length, -1);
  return ['Null', 'Boolean', 'String', 'Array', 'Object', 'Module'].includes(kind);
}

function failureOfThrow(thrown: unknown, source: string): CallOutcome {
  const said = describe(thrown);
  if (proofOfThrow(thrown) === 'failed')
    return errorOutcome('service_error', said || `${source} failed, and gave no reason.`);
  const cause = thrown instanceof Error && thrown.cause ? ` (${messageOf(thrown.cause)})` : '';
  return { kind: 'interrupted', message: `${source} threw: ${said}${cause}` };
}

/** A module may throw anything. */
function describe(thrown: unknown): string {
  const message = typeof thrown === 'object' && thrown !== null && 'message' in thrown ? thrown.message : thrown;
  return typeof message === 'string' ? message : inspect(thrown);
}
