import type { CallOutcome } from '@belay/engine';
import type { CallingRun, CallRequest, Logger, PreparedCall, ServerTools, Unprepared } from '@belay/runtime';
import { parseJson } from '@belay/workflow-model';
import { asUnprepared, STOPPED } from '../../failure.ts';
import type { Intake } from '../../intake.ts';
import { ProcessGroups } from '../../mcp/stdio/process-groups.ts';
import { errorOutcome, limitResult, resultTooLarge } from '../../results/call-result.ts';
import { unknownFunction } from '../../tools/unknown-names.ts';
import type { ServiceContext } from '../service-context.ts';
import type { Answer, ModuleCall } from './messages.ts';
import { LOAD_MS, type Lost, ModuleProcess, type ProcessContext, type Retirement } from './module-process.ts';

const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 10_000;
/** Of one module in one namespace, with the retired ones that are still finishing their calls. */
const MOST_PROCESSES = 8;

/** Runs each module in a process of its own for each namespace, so that its faults touch only its own calls. */
export class ModuleServices {
  readonly #logger: Logger;
  readonly #intake: Intake;
  readonly #groups: ProcessGroups;
  readonly #supervisors = new Map<string, Supervisor>();

  constructor(logger: Logger, intake: Intake) {
    this.#intake = intake;
    this.#logger = logger;
    this.#groups = new ProcessGroups(logger);
  }

  async prepare(
    path: string,
    method: string,
    { runId, namespace }: CallingRun,
    signal: AbortSignal,
    context: ServiceContext,
  ): Promise<PreparedCall | Unprepared> {
    const child = await this.#processOf(path, namespace, signal, context);
    if (!(child instanceof ModuleProcess)) return child;
    if (!child.methods?.includes(method)) return unknownFunction(context.name, method, child.methods ?? []);
    return {
      kind: 'prepared',
      policy: {},
      send: (request) =>
        send(
          child,
          { method, args: request.arguments, idempotencyKey: request.idempotencyKey, runId },
          request,
          context,
        ),
    };
  }

  /** The module's functions, as tools that take any arguments. */
  async listTools(path: string, namespace: string, context: ServiceContext): Promise<ServerTools> {
    const child = await this.#processOf(path, namespace, new AbortController().signal, context);
    if (!(child instanceof ModuleProcess)) return { status: 'down', message: child.message };
    return { status: 'up', tools: (child.methods ?? []).map((name) => ({ name, inputSchema: { type: 'object' } })) };
  }

  async #processOf(
    path: string,
    namespace: string,
    signal: AbortSignal,
    context: ServiceContext,
  ): Promise<ModuleProcess | Unprepared> {
    const { name, deadlines, resultBytes } = context;
    const key = `${namespace}\0${path}`;
    const supervisor =
      this.#supervisors.get(key) ??
      new Supervisor({
        path,
        namespace,
        service: name,
        resultBytes,
        logger: this.#logger,
        groups: this.#groups,
        intake: this.#intake,
      });
    this.#supervisors.set(key, supervisor);
    const child = await deadlines.run(moduleOf(name), { timeoutMs: 2 * LOAD_MS, signal }, (stop) =>
      supervisor.checkedProcess(stop),
    );
    if (!(child instanceof ModuleProcess)) return asUnprepared(child);
    if (child.retirement) return unpreparedBy(child.retirement, name);
    return child;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#supervisors.values()].map((supervisor) => supervisor.close()));
    await this.#groups.close();
  }
}

/** Starts one module's process for one namespace when a call needs it, and again after it is retired. */
class Supervisor {
  readonly #context: ProcessContext;
  readonly #living = new Set<ModuleProcess>();
  #current: ModuleProcess | undefined;
  /** How many processes in a row, before the current one, were retired without running a call. */
  #failedStarts = 0;

  constructor(context: ProcessContext) {
    this.#context = context;
  }

  /** Gives a retired process if a new one has just failed, so that the caller can say why. */
  async checkedProcess(stop: AbortSignal): Promise<ModuleProcess | Unprepared> {
    if (this.#current?.methods) await this.#current.checked();
    while (this.#needsStart() && this.#living.size >= MOST_PROCESSES && !stop.aborted)
      await Promise.race([...this.#living].map(({ gone }) => gone));
    if (stop.aborted) return STOPPED;
    const child = this.#current && !this.#needsStart() ? this.#current : this.#start();
    await child.checked();
    return child;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#living].map((child) => child.close()));
  }

  #needsStart(): boolean {
    if (!this.#current) return true;
    const { retirement, hasRunCalls } = this.#current;
    const backoffMs = hasRunCalls ? 0 : Math.min(FIRST_BACKOFF_MS * 2 ** this.#failedStarts, LONGEST_BACKOFF_MS);
    return retirement !== undefined && performance.now() >= retirement.at + backoffMs;
  }

  #start(): ModuleProcess {
    this.#failedStarts = this.#current?.hasRunCalls === false ? this.#failedStarts + 1 : 0;
    const child = new ModuleProcess(this.#context);
    this.#current = child;
    this.#living.add(child);
    void child.gone.then(() => this.#living.delete(child));
    return child;
  }
}

async function send(
  child: ModuleProcess,
  call: ModuleCall,
  request: CallRequest,
  context: ServiceContext,
): Promise<CallOutcome> {
  const source = `The method "${context.name}.${call.method}"`;
  let ending: Promise<Answer | Lost> | undefined;
  const outcome = await context.deadlines.run(source, { ...request, isHeldBack: child.isHeldBack }, async (signal) => {
    ending = child.call(call, signal, request.mayWrite);
    return outcomeOf(await ending, source, context);
  });
  // A call that was given up while it waited behind a blocked one may turn out never to have begun.
  const end = await ending;
  return end?.kind === 'lost' && !end.mayHaveBegun ? outcomeOf(end, source, context) : outcome;
}

function outcomeOf(end: Answer | Lost, source: string, { name, resultBytes }: ServiceContext): CallOutcome {
  switch (end.kind) {
    case 'returned':
      return limitResult(parseJson(end.json) ?? null, source, resultBytes);
    case 'too_large':
      return resultTooLarge(source, resultBytes);
    case 'not_json': {
      // Not an `error`, which a step may retry: the function has done its work.
      const message = `${source} ran, but its result cannot be made JSON. Return plain data. ${end.problem}`;
      return { kind: 'refused', code: 'invalid_result', message };
    }
    case 'threw':
      return end.isUnknown
        ? { kind: 'interrupted', message: `${source} threw: ${end.message}` }
        : errorOutcome('service_error', end.message || `${source} failed, and gave no reason.`);
    case 'lost':
      return end.mayHaveBegun
        ? { kind: 'interrupted', message: `${source} did not answer. Its module ${end.reason}.` }
        : notSent(name, end.reason);
  }
}

function unpreparedBy({ reason, isInvalid }: Retirement, service: string): Unprepared {
  if (!isInvalid) return notSent(service, reason);
  const message = `${moduleOf(service)} does not load: ${reason}\nCorrect it, or services.${service} in belay.yaml.`;
  return { kind: 'refused', code: 'invalid_service', message };
}

function notSent(service: string, reason: string): Unprepared {
  return { kind: 'not_sent', message: `${moduleOf(service)} ${reason}. The call was not made.` };
}

function moduleOf(service: string): string {
  return `The module of the service "${service}"`;
}
