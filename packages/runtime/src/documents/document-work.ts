import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { CaseSettings } from '@belay/cases';
import { BelayError, DEFAULT_DOCUMENT_LIMITS, type DocumentLimits, errorCode, withinWork } from '@belay/workflow-model';
import type { Piscina } from 'piscina';
import { FairLimit } from '../fair-limit.ts';
import { DOCUMENT_JOBS } from './document-jobs.ts';
import type { JobInput, JobName, JobReply, JobResult } from './document-thread.ts';

const MIB = 1024 * 1024;

/** A document is tried on the event loop if it is this small, and is given up there after this much counted work. */
const INLINE = { size: 32 * 1024, work: 300_000 };

/** A job holds a request and a socket besides its text, so it counts as at least this many bytes of the queue. */
const SMALLEST_JOB = MIB;

/** The entry lies beside this file, as source, compiled and bundled. */
const EXTENSION = extname(import.meta.url);
const ENTRY = new URL(`document-thread${EXTENSION}`, import.meta.url).href;

export interface ThreadLimits {
  /** One namespace may use all but one of them. */
  readonly threads: number;
  readonly heapMib: number;
  /** For one job, from when it is given a thread. */
  readonly timeLimitMs: number;
  readonly idleMs: number;
  /** The size of the jobs that are waiting or running. */
  readonly queueBytes: number;
}

/** Memory and time grow with the limits on documents, so that raising those lets larger documents through. */
export function threadLimitsFor({ bytes, values, nodes }: DocumentLimits): ThreadLimits {
  const usual = DEFAULT_DOCUMENT_LIMITS;
  const scale = Math.min(Math.max(1, bytes / usual.bytes, values / usual.values, nodes / usual.nodes), 64);
  return {
    threads: availableParallelism() > 4 ? 4 : 3,
    heapMib: Math.round(1024 * scale),
    // Longer than the limit on a workflow's test cases, which has a better message.
    timeLimitMs: Math.round(120 * scale) * 1000,
    idleMs: 10_000,
    queueBytes: 128 * MIB * scale,
  };
}

type InlineName = keyof typeof DOCUMENT_JOBS;
const INLINE_JOBS: { [Name in InlineName]: (input: JobInput<Name>) => JobResult<Name> } = DOCUMENT_JOBS;

/**
 * Reads, compiles and tests what callers send, without holding up the process's other work. Whatever is large or costly
 * goes to a worker thread. Threads start when they are needed and end when idle, and namespaces take turns at them.
 */
export class DocumentWork {
  readonly #limits: ThreadLimits;
  readonly #queue: FairLimit;
  readonly #threads: FairLimit;
  #pool: Promise<Piscina<unknown, JobReply>> | undefined;

  constructor(limits = threadLimitsFor(DEFAULT_DOCUMENT_LIMITS)) {
    this.#limits = limits;
    this.#queue = new FairLimit(limits.queueBytes);
    this.#threads = new FairLimit(limits.threads);
  }

  /** Does the job at once if it is cheap, and otherwise in a thread. */
  async run<Name extends InlineName>(namespace: string, name: Name, input: JobInput<Name>): Promise<JobResult<Name>> {
    const size = input.source.length;
    const inline = size <= INLINE.size && withinWork(INLINE.work, () => INLINE_JOBS[name](input));
    return inline ? inline.result : this.runInThread(namespace, name, input, { size });
  }

  /**
   * `size` is about how many bytes the input holds. Throws `server_busy` if the namespace's part of the queue is full,
   * and `too_costly` if the job passes its thread's memory or time.
   */
  async runInThread<Name extends JobName>(
    namespace: string,
    name: Name,
    input: JobInput<Name>,
    { size, signal }: { readonly size: number; readonly signal?: AbortSignal },
  ): Promise<JobResult<Name>> {
    // A job that is larger than the whole queue must still leave room for other namespaces.
    const amount = Math.max(Math.min(size, this.#limits.queueBytes / 4), SMALLEST_JOB);
    const place = this.#queue.tryTake([namespace], amount);
    if (!place)
      throw new BelayError('server_busy', 'Too many large documents and tests are being worked on. Try again shortly.');
    const thread = await this.#threads.take([namespace], { signal });
    try {
      signal?.throwIfAborted();
      const reply = await this.#send({ name, input }, signal);
      if ('code' in reply) throw new BelayError(reply.code, reply.message, { diagnostics: reply.diagnostics });
      const result: JobResult<Name> = JSON.parse(reply.json);
      // Parsing a large result and using it should not add up to one stall.
      await setImmediate();
      return result;
    } finally {
      thread?.release();
      place.release();
    }
  }

  async #send(job: unknown, signal: AbortSignal | undefined): Promise<JobReply> {
    const { heapMib, timeLimitMs } = this.#limits;
    const pool = await (this.#pool ??= this.#openPool());
    const overdue = new AbortController();
    const timer = setTimeout(() => overdue.abort(), timeLimitMs);
    try {
      // Aborting a job ends its thread.
      return await pool.run(job, { signal: signal ? AbortSignal.any([signal, overdue.signal]) : overdue.signal });
    } catch (error) {
      if (overdue.signal.aborted) throw tooCostly(`${timeLimitMs / 1000} seconds`);
      if (errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY') throw tooCostly(`${heapMib} MiB of memory`);
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  async #openPool(): Promise<Piscina<unknown, JobReply>> {
    const { Piscina: Pool } = await import('piscina');
    const { threads, heapMib, idleMs } = this.#limits;
    const pool = new Pool<unknown, JobReply>({
      filename: ENTRY,
      minThreads: 0,
      maxThreads: threads,
      idleTimeout: idleMs,
      // About the main thread's stack, so that a schema which compiles here also compiles when a run uses it.
      resourceLimits: { maxOldGenerationSizeMb: heapMib, stackSizeMb: 1.1 },
      execArgv: EXTENSION === '.ts' ? ['--conditions=@belay/source'] : [],
      recordTiming: false,
    });
    // This is the failure of a thread that has no job, which costs nothing. With no listener it would end the process.
    return pool.on('error', () => undefined);
  }
}

function tooCostly(limit: string): BelayError {
  const message = `Working on this document or test takes more than ${limit}, so it was stopped. Make it smaller, or split it.`;
  return new BelayError('too_costly', message);
}

/** Only the settings that test cases use, since a thread is sent a copy. */
export function caseSettingsOf({ servers, services, agents, policies, guides, limits }: CaseSettings): CaseSettings {
  return {
    servers: mapValues(servers, ({ tools, trustAnnotations, transport }) => ({ tools, trustAnnotations, transport })),
    services: mapValues(services, ({ methods, server }) => ({ methods, server })),
    agents,
    policies,
    guides: { judge: guides.judge },
    limits,
  };
}

function mapValues<From, To>(map: ReadonlyMap<string, From>, change: (value: From) => To): Map<string, To> {
  return new Map([...map].map(([name, value]) => [name, change(value)]));
}
