import { type ChildProcess, spawn } from 'node:child_process';
import { extname } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { type Logger, within } from '@belay/runtime';
import { errorCode, messageOf } from '@belay/workflow-model';
import type { Intake } from '../../intake.ts';
import { HAS_PROCESS_GROUPS, type ProcessGroups } from '../../mcp/stdio/process-groups.ts';
import { LineReader, readPaced } from '../../mcp/wire/line-reader.ts';
import { type Answer, type ModuleCall, REPORTS_FD, REQUESTS_FD, type Report, type Request } from './messages.ts';

/** It lies beside this file in the source, in the compiled package and in the bundle. */
const HOST = fileURLToPath(new URL(`module-host${extname(import.meta.url)}`, import.meta.url));

export const LOAD_MS = 60_000;
const PROBE_MS = 3000;
/** How much longer a process that fails its probe has to finish its other calls, in case it is only busy. */
const BLOCKED_GRACE_MS = 15_000;
const EXIT_GRACE_MS = 500;
const LONGEST_PRINTED_LINE = 2 ** 16;
const PRINTED_LINES_PER_MS = 10;

export interface ProcessContext {
  readonly path: string;
  readonly namespace: string;
  /** The service that first needed the module, for the log. */
  readonly service: string;
  readonly resultBytes: number;
  readonly logger: Logger;
  readonly groups: ProcessGroups;
  readonly intake: Intake;
}

/** Why a process takes no more calls. */
export interface Retirement {
  /** Goes on from "The module", as in "exited with code 1". */
  readonly reason: string;
  /** True if the module itself failed as it loaded. */
  readonly isInvalid: boolean;
  readonly at: number;
}

/** A call that the process did not answer. Unless it `mayHaveBegun`, the function was never entered. */
export interface Lost {
  readonly kind: 'lost';
  readonly reason: string;
  readonly mayHaveBegun: boolean;
}

interface Call {
  hasBegun: boolean;
  /** Present once the call is given up, until the process confirms that or fails to. */
  probe?: PromiseWithResolvers<void>;
  readonly settle: (end: Answer | Lost) => void;
}

/**
 * One process of one module. It loads, takes calls, and is retired when it dies, has a stray error or fails a probe. A
 * retired process takes no new call, and is ended once nothing waits for it.
 */
export class ModuleProcess {
  methods: readonly string[] | undefined;
  retirement: Retirement | undefined;
  hasRunCalls = false;
  readonly #context: ProcessContext;
  readonly #calls = new Map<number, Call>();
  readonly #probes = new Set<Promise<void>>();
  readonly #loaded = Promise.withResolvers<void>();
  readonly #retired = Promise.withResolvers<void>();
  readonly #exited = Promise.withResolvers<void>();
  readonly #gone = Promise.withResolvers<void>();
  readonly #loadTimer = setTimeout(() => this.#retire(`did not load within ${LOAD_MS / 1000} s`), LOAD_MS);
  #child: ChildProcess | undefined;
  #requests: Writable | undefined;
  #reports: Readable | undefined;
  #blockedTimer: NodeJS.Timeout | undefined;
  #lastId = 0;
  #isEnding = false;
  /** How the process ended, unless Belay ended it. */
  #death: string | undefined;

  constructor(context: ProcessContext) {
    this.#context = context;
    const cannotStart = (error: unknown) => this.#retire(`cannot start (${errorCode(error) ?? messageOf(error)})`);
    try {
      // In a process group of its own, it can be ended with all its children, and does not get the terminal's Ctrl-C.
      this.#child = spawn(process.execPath, [HOST], {
        env: withoutDebugger(process.env),
        stdio: ['ignore', 'pipe', 'pipe', 'pipe', 'pipe'],
        detached: HAS_PROCESS_GROUPS,
        windowsHide: true,
      }).on('error', cannotStart);
      if (this.#child.pid !== undefined) this.#adopt(this.#child, this.#child.pid);
    } catch (error) {
      cannotStart(error);
    }
  }

  /** Whether the worker is making its answers wait, for lack of memory. */
  readonly isHeldBack = (): boolean => this.#context.intake.isHoldingBack(this);

  /** Resolves once the process and its children are gone. */
  get gone(): Promise<void> {
    return this.#gone.promise;
  }

  /** Resolves once it is known whether the process takes calls: it has loaded and answered its probes, or is retired. */
  async checked(): Promise<void> {
    await this.#loaded.promise;
    if (this.#probes.size > 0) await Promise.race([Promise.all(this.#probes), this.#retired.promise]);
  }

  /**
   * Once `signal` fires, this resolves at once for a call that has begun. For another, it resolves when the probe has
   * shown whether the call still can.
   */
  async call(call: ModuleCall, signal: AbortSignal, mayWrite?: () => boolean): Promise<Answer | Lost> {
    if (this.#probes.size > 0) await this.checked();
    if (this.retirement || signal.aborted)
      return { kind: 'lost', reason: this.retirement?.reason ?? 'was busy', mayHaveBegun: false };
    if (mayWrite?.() === false)
      return { kind: 'lost', reason: "was ready only after the worker's lease had run out", mayHaveBegun: false };
    const id = ++this.#lastId;
    return new Promise((settle) => {
      this.#calls.set(id, { hasBegun: false, settle });
      signal.addEventListener('abort', () => this.#giveUp(id));
      this.#write({ kind: 'call', id, ...call });
    });
  }

  close(): Promise<void> {
    this.#retire('was stopped', { isQuiet: true });
    void this.#end();
    return this.gone;
  }

  #adopt(child: ChildProcess, pid: number): void {
    const { groups, path, resultBytes } = this.#context;
    groups.watch(pid);
    child.on('exit', (code, signal) => {
      this.#exited.resolve();
      if (this.#isEnding) return;
      this.#death = signal ? `was ended by ${signal}` : `exited with code ${code}`;
      void this.#afterExit(this.#death, signal === null);
    });
    const [requests, reports] = [child.stdio[REQUESTS_FD], child.stdio[REPORTS_FD]];
    // A pipe breaks when the process ends, and its exit says more about why.
    for (const stream of child.stdio) stream?.on('error', () => {});
    if (requests instanceof Writable) this.#requests = requests;
    if (reports instanceof Readable) this.#reports = reports;

    const garbled = () => {
      this.#retire('wrote to the pipe that Belay keeps for its answers');
      this.#reports?.destroy();
      void this.#end();
    };
    // Escapes can make a result's line several times as long as the result.
    const lines = new LineReader(8 * resultBytes + 2 ** 20, {
      onLongLine: garbled,
      onLine: (line) => {
        try {
          const report: Report = JSON.parse(line);
          this.#take(report);
        } catch {
          garbled();
        }
      },
    });
    const mayPause = () => !this.#isEnding && this.#death === undefined;
    if (this.#reports) readPaced(this.#reports, lines, this.#context.intake.read(this), mayPause);
    if (child.stdout) this.#logOutput(child.stdout, 'stdout');
    if (child.stderr) this.#logOutput(child.stderr, 'stderr');
    this.#write({ kind: 'load', path, resultBytes });
  }

  async #afterExit(death: string, isOwnDoing: boolean): Promise<void> {
    // A module that failed to load may have said why just before it exited.
    if (!this.methods) await isReadToEnd(this.#reports);
    this.#retire(death, { isInvalid: isOwnDoing });
    await this.#end();
  }

  /** Whole lines are logged, so that a secret is never cut in two before it is masked. */
  #logOutput(output: Readable, stream: string): void {
    const { logger, service, namespace } = this.#context;
    let count = 0;
    const log = (line: string) => {
      count++;
      if (logger.print) logger.print({ service, namespace, stream }, line);
      else logger.info({ service, namespace, stream }, line);
    };
    const lines = new LineReader(LONGEST_PRINTED_LINE, { onLine: log, onLongLine: () => log('(a very long line)') });
    for (const event of ['end', 'close']) output.on(event, () => lines.flush());
    output.on('data', (chunk: Buffer) => {
      lines.write(chunk);
      if (count < 100 * PRINTED_LINES_PER_MS) return;
      // A module that prints without end must not take all of the worker's time.
      output.pause();
      setTimeout(() => output.resume(), count / PRINTED_LINES_PER_MS).unref();
      count = 0;
    });
  }

  #write(request: Request): void {
    const requests = this.#requests;
    if (!requests?.writable) return;
    // The calls of one commit are sent in one tick, and so share one system call.
    if (requests.writableCorked === 0) {
      requests.cork();
      process.nextTick(() => requests.uncork());
    }
    requests.write(`${JSON.stringify(request)}\n`);
  }

  #take(report: Report): void {
    switch (report.kind) {
      case 'loaded':
        this.methods = report.methods;
        clearTimeout(this.#loadTimer);
        return this.#loaded.resolve();
      case 'load_failed':
        return this.#retire(report.problem, { isInvalid: true, isQuiet: true });
      case 'began': {
        const call = this.#calls.get(report.id);
        if (call) call.hasBegun = true;
        this.hasRunCalls = true;
        return;
      }
      case 'answered':
        // A call that was given up stays until `aborted` comes, since that is what its probe waits for.
        if (!this.#calls.get(report.id)?.probe) this.#settle(report.id, report.answer);
        return;
      case 'aborted':
        clearTimeout(this.#blockedTimer);
        this.#blockedTimer = undefined;
        return this.#lose(report.id, 'was busy', true);
      case 'stray_error': {
        const { logger, service, namespace } = this.#context;
        // Only the first is logged: a timer may throw a thousand times a second.
        if (!this.retirement)
          logger.error(
            { service, namespace, stack: report.stack },
            `A module left an error uncaught: ${report.problem}`,
          );
        return this.#retire(`left an error uncaught: ${report.problem}`, { isInvalid: true, isQuiet: true });
      }
      case 'asked_to_stop':
        return this.#retire('got SIGTERM', { isQuiet: true });
    }
  }

  #giveUp(id: number): void {
    const call = this.#calls.get(id);
    if (!call) return;
    call.probe = Promise.withResolvers();
    const { promise } = call.probe;
    this.#probes.add(promise);
    this.#write({ kind: 'abort', id });
    if (call.hasBegun) call.settle({ kind: 'lost', reason: 'was busy', mayHaveBegun: true });
    const judge = () => {
      if (!this.#calls.has(id) || this.#isEnding) return;
      // While the worker does not read, the silence is not the module's.
      if (this.isHeldBack()) return void timer.refresh();
      this.#retire('did not answer after a call was given up, so its event loop is blocked');
      // With no other call to spare, end the process now. That also tells for certain which calls never began.
      if (![...this.#calls.values()].some((other) => other.hasBegun && !other.probe)) return void this.#end();
      // A call that never began is not what blocks, so the calls that did keep all their time.
      if (call.hasBegun) this.#blockedTimer ??= setTimeout(() => void this.#end(), BLOCKED_GRACE_MS).unref();
      this.#lose(id, 'is blocked', false);
    };
    // If it was the worker that stalled, the answer is in the pipe, and is read before an immediate runs.
    const timer = setTimeout(() => setImmediate(judge), PROBE_MS);
    void promise.then(() => {
      clearTimeout(timer);
      this.#probes.delete(promise);
    });
  }

  /** `isLastWord` says that no report on the call can be unread or still to come. */
  #lose(id: number, reason: string, isLastWord: boolean): void {
    this.#settle(id, { kind: 'lost', reason, mayHaveBegun: !isLastWord || this.#calls.get(id)?.hasBegun === true });
  }

  #settle(id: number, end: Answer | Lost): void {
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    call?.settle(end);
    call?.probe?.resolve();
    if (this.retirement && this.#calls.size === 0) void this.#end();
  }

  #retire(reason: string, { isInvalid = false, isQuiet = false } = {}): void {
    if (!this.retirement) {
      const { logger, service, namespace } = this.#context;
      this.retirement = { reason, isInvalid: isInvalid && !this.methods, at: performance.now() };
      if (!isQuiet) logger.error({ service, namespace }, `A module ${reason}. Its next call starts a new process.`);
      clearTimeout(this.#loadTimer);
      this.#loaded.resolve();
      this.#retired.resolve();
    }
    if (this.#calls.size === 0) void this.#end();
  }

  async #end(): Promise<void> {
    if (this.#isEnding) return;
    this.#isEnding = true;
    const child = this.#child;
    let isAllRead = false;
    if (child?.pid !== undefined) {
      this.#requests?.end();
      await within(EXIT_GRACE_MS, this.#exited.promise).catch(() => undefined);
      await this.#context.groups.end(child.pid);
      [isAllRead] = await Promise.all([
        isReadToEnd(this.#reports),
        isReadToEnd(child.stdout),
        isReadToEnd(child.stderr),
      ]);
      for (const stream of child.stdio) stream?.destroy();
    }
    const reasons = new Set([this.retirement?.reason, this.#death].filter(Boolean));
    for (const id of this.#calls.keys()) this.#lose(id, [...reasons].join(', and then '), isAllRead);
    this.#gone.resolve();
  }
}

/** What a process wrote just before it ended may still be in the pipe. */
async function isReadToEnd(stream: Readable | null | undefined): Promise<boolean> {
  if (!stream) return false;
  await within(4 * EXIT_GRACE_MS, finished(stream.resume(), { writable: false })).catch(() => undefined);
  return stream.readableEnded;
}

/** The worker has the debugger's port, and `--inspect-brk` would hold the module before it loads. */
function withoutDebugger(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const flags = /(?<=^|\s)(?:--inspect[-_](?:port|publish[-_]uid)\s+\S+|--inspect\S*)/g;
  return env.NODE_OPTIONS ? { ...env, NODE_OPTIONS: env.NODE_OPTIONS.replace(flags, '') } : env;
}
