import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { PROXY_VARIABLES, type ServerTransport, within } from '@belay/runtime';
import { errorCode, messageOf } from '@belay/workflow-model';
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';
import spawn from 'cross-spawn';
import { type Failure, FailureError, failureIn } from '../../failure.ts';
import type { Link } from '../link.ts';
import type { ServerContext } from '../server-context.ts';
import { messageLimit, standInFor } from '../wire/inbound.ts';
import { LineReader, readPaced } from '../wire/line-reader.ts';
import { OutputReader } from './output-reader.ts';
import { HAS_PROCESS_GROUPS } from './process-groups.ts';

export type StdioSettings = Extract<ServerTransport, { kind: 'stdio' }>;

const EXIT_GRACE_MS = 500;
const STDERR_CHARACTERS = 2000;

/**
 * Runs an MCP server as a child process. The SDK's own stdio transport is not used, because it cannot start a process
 * group, and one oversized message ends all of its calls.
 */
class ChildTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** The end of the child's standard error. The SDK recognises stdio by this property and by `pid`. */
  stderr = '';
  /** Why the connection ended. Undefined if it is open, or if Belay closed it. */
  ending: string | undefined;
  readonly #settings: StdioSettings;
  readonly #context: ServerContext;
  #child: ChildProcess | undefined;
  #exited: Promise<unknown> = Promise.resolve();
  #drained: Promise<unknown> = Promise.resolve();
  #closing: Promise<void> | undefined;

  constructor(settings: StdioSettings, context: ServerContext) {
    this.#settings = settings;
    this.#context = context;
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  get isOpen(): boolean {
    return this.#closing === undefined;
  }

  async start(): Promise<void> {
    const { command, args, env, cwd } = this.#settings;
    if (!this.isOpen) throw this.#notSent();
    try {
      // In a process group of its own, the server can be ended with all its children, and does not get the terminal's
      // Ctrl-C.
      const options = {
        cwd,
        env: { ...getDefaultEnvironment(), ...networkVariables(env), ...env },
        detached: HAS_PROCESS_GROUPS,
      };
      const child = spawn(command, args, { ...options, windowsHide: true });
      if (child.pid !== undefined) this.#adopt(child, child.pid);
      await once(child, 'spawn');
    } catch (error) {
      throw new FailureError(startFailure(this.#context, this.#settings, error));
    }
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const stdin = this.#child?.stdin;
    if (!this.isOpen || !stdin?.writable) throw this.#notSent();
    // The calls of one commit are sent in one tick, and so share one system call.
    if (stdin.writableCorked === 0) {
      stdin.cork();
      process.nextTick(() => stdin.uncork());
    }
    stdin.write(`${JSON.stringify(message)}\n`);
  }

  close(): Promise<void> {
    this.#closing ??= this.#stop();
    return this.#closing;
  }

  #adopt(child: ChildProcess, pid: number): void {
    this.#child = child;
    this.#context.groups.watch(pid);
    this.#exited = new Promise((resolve) => child.once('exit', resolve));
    this.#drained = new Promise((resolve) => child.once('close', resolve));
    const lose = (ending: string) => {
      if (this.isOpen) this.ending = ending;
      void this.close();
    };
    child.on('error', (error) => lose(`failed (${error.message})`));
    child.on('exit', (code, signal) => {
      const ending = signal ? `was ended by ${signal}` : `exited with code ${code}`;
      // The child's pipes often close just before its exit is reported. The exit is the more useful reason, so it
      // replaces that one.
      if (this.ending?.startsWith('closed')) this.ending = ending;
      lose(ending);
    });
    child.stdin?.on('error', () => lose('closed its standard input'));

    const messages = new OutputReader({
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- `readMessage` has given it this shape
      onMessage: (message) => this.onmessage?.(message as JSONRPCMessage),
      onNoise: (line) => this.#context.logger.debug({ server: this.#context.name, stream: 'stdout' }, line),
    });
    const output = new LineReader(messageLimit(this.#context.resultBytes), {
      onLine: (line) => messages.read(line),
      onLongLine: (head, tail) => {
        const standIn = standInFor(head, tail);
        if (standIn === undefined) lose('wrote a line far beyond limits.result_size');
        else messages.read(standIn);
      },
    });
    // What a server wrote just before it ended is read at once, since its pipe is about to be closed.
    if (child.stdout) readPaced(child.stdout, output, this.#context.intake.read(this), () => this.isOpen);
    child.stdout?.on('error', () => lose('closed its standard output'));
    child.stdout?.on('end', () => {
      output.flush();
      messages.end();
      lose('closed its standard output');
    });

    // Logged in whole lines, so that a secret is never cut in two before it is masked.
    const log = (line: string) => this.#context.logger.debug({ server: this.#context.name, stream: 'stderr' }, line);
    const errors = new LineReader(2 ** 16, { onLine: log, onLongLine: () => log('(a very long line)') });
    child.stderr?.on('data', (chunk: Buffer) => {
      errors.write(chunk);
      this.stderr = lastLines(this.stderr + chunk.toString());
    });
    child.stderr?.on('error', () => {}).on('end', () => errors.flush());
  }

  async #stop(): Promise<void> {
    const child = this.#child;
    child?.stdin?.end();
    await within(EXIT_GRACE_MS, this.#exited).catch(() => undefined);
    const ended = child?.pid === undefined ? undefined : this.#context.groups.end(child.pid);
    // An answer written just before the exit may still be in the pipe.
    await within(EXIT_GRACE_MS, this.#drained).catch(() => undefined);
    for (const stream of child?.stdio ?? []) stream?.destroy();
    this.onclose?.();
    await ended;
    await within(EXIT_GRACE_MS, this.#exited).catch(() => undefined);
  }

  #notSent(): FailureError {
    const message = `The server "${this.#context.name}" ${this.ending ?? 'was stopped'} before the call was sent.`;
    return new FailureError({ kind: 'not_sent', message });
  }
}

/** Behind a proxy, a server needs these to reach anything, and `npx` or `uvx` to fetch it. */
function networkVariables(own: StdioSettings['env']): NodeJS.ProcessEnv {
  // Programs disagree on which case wins, so a server with its own HTTPS_PROXY gets no https_proxy beside it.
  const proxies = PROXY_VARIABLES.filter((name) => !(name.toLowerCase() in own || name.toUpperCase() in own));
  const names = [...proxies, 'NODE_EXTRA_CA_CERTS', 'NODE_USE_ENV_PROXY', 'SSL_CERT_FILE'];
  return Object.fromEntries(names.flatMap((name) => (name in process.env ? [[name, process.env[name]]] : [])));
}

function lastLines(text: string): string {
  if (text.length <= STDERR_CHARACTERS) return text;
  const tail = text.slice(-STDERR_CHARACTERS);
  return tail.slice(tail.trimEnd().indexOf('\n') + 1);
}

export function stdioLink(settings: StdioSettings, context: ServerContext): Link {
  const transport = new ChildTransport(settings, context);
  return {
    transport,
    explain(error) {
      const failure = failureIn(error);
      return failure && { failure, reconnect: true };
    },
    whyClosed() {
      if (transport.ending === undefined) return undefined;
      const stderr = transport.stderr.trim();
      return `The server "${context.name}" ${transport.ending}.${stderr && ` Its standard error ended with:\n${stderr}`}`;
    },
    isHeldBack: () => context.intake.isHoldingBack(transport),
    close: () => transport.close(),
  };
}

function startFailure(server: ServerContext, settings: { command: string; cwd: string }, error: unknown): Failure {
  const start = `The server "${server.name}" cannot start:`;
  const refused = (problem: string): Failure => ({
    kind: 'refused',
    code: 'server_command_missing',
    message: `${start} ${problem}, or correct ${server.definedAt}.`,
  });
  const code = errorCode(error);
  switch (code) {
    case 'ENOENT':
    case 'ENOTDIR':
      // The system gives the same error for a missing working directory as for a missing command.
      return isFolder(settings.cwd)
        ? refused(`the command "${settings.command}" was not found. Install it`)
        : refused(`the folder "${settings.cwd}", where "${settings.command}" should run, does not exist. Make it`);
    case 'EACCES':
    case 'ENOEXEC':
      return refused(`the command "${settings.command}" is not executable. Make it so`);
    case 'ERR_INVALID_ARG_VALUE':
      // Node's message would quote the value, which may be a secret.
      return refused(
        'its command is empty, or it has a NUL character in its arguments or environment. Check its variables',
      );
    default:
      return { kind: 'not_sent', message: `${start} ${code ?? messageOf(error)}.` };
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
