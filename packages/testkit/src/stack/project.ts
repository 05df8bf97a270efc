import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { removePrivatePostgres } from '@belay/local-postgres';
import { tempDir } from '../temp-dir.ts';
import { BELAY_BIN, BelayProcess, type Finished } from './belay-process.ts';

export const ADMIN_KEY = 'the-admin-key-of-a-test';

type Variables = Readonly<Record<string, string | undefined>>;

export interface Server {
  readonly process: BelayProcess;
  /** Empty for a process that does not listen. */
  readonly url: string;
}

/** A user's folder with a belay.yaml, and the commands run in it. */
export class Project {
  readonly dir: string;
  readonly #env: Variables;
  readonly #processes: BelayProcess[] = [];

  private constructor(dir: string, env: Variables) {
    this.dir = dir;
    const inherited = Object.entries(process.env).filter(
      ([name]) =>
        !/^(BELAY_(?!CACHE)|DATABASE_URL|REDIS_URL|FORCE_COLOR|OTEL_|ZAI_|(OPENAI|ANTHROPIC|GEMINI|ZHIPU)_API_KEY)/.test(
          name,
        ),
    );
    this.#env = { ...Object.fromEntries(inherited), BELAY_PORT: '0', NO_COLOR: '1', ...env };
  }

  static async create(settings: object | null = null, env: Variables = {}): Promise<Project> {
    const project = new Project(await tempDir(), env);
    if (settings) await project.write('belay.yaml', settings);
    return project;
  }

  /** Anything but text or bytes is written as JSON. */
  async write(file: string, content: unknown): Promise<string> {
    const path = join(this.dir, file);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(
      path,
      typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content, null, 2),
    );
    return path;
  }

  spawn(args: readonly string[], env: Variables = {}): BelayProcess {
    return this.#start([process.execPath, BELAY_BIN, ...args], env);
  }

  /** On a pseudo-terminal, which util-linux's or BSD's `script` provides. Both streams arrive as standard output. */
  spawnOnTerminal(args: readonly string[]): BelayProcess {
    const command = [process.execPath, BELAY_BIN, ...args];
    const quoted = command.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
    const linux = ['script', '--quiet', '--return', '--command', `exec ${quoted}`, '/dev/null'];
    return this.#start(process.platform === 'linux' ? linux : ['script', '-q', '/dev/null', ...command], {
      SHELL: '/bin/sh',
    });
  }

  run(args: readonly string[], env: Variables = {}): Promise<Finished> {
    return this.spawn(args, env).finished;
  }

  async serve(command: 'up' | 'gateway' | 'scheduler' | 'worker' | 'agent', env: Variables = {}): Promise<Server> {
    const started = this.spawn([command], env);
    const [, url = ''] = await started.printed(/is ready(?: at (\S+))?\n/);
    return { process: started, url };
  }

  async dispose(): Promise<void> {
    await Promise.all(this.#processes.map((started) => started.stop('SIGKILL')));
    await removePrivatePostgres(join(this.dir, '.belay'));
  }

  #start(command: readonly string[], env: Variables): BelayProcess {
    const started = new BelayProcess(command, this.dir, { ...this.#env, ...env });
    this.#processes.push(started);
    return started;
  }
}
