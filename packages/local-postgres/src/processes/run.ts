import { spawn } from 'node:child_process';

export interface Account {
  readonly uid: number;
  readonly gid: number;
}

interface RunOptions {
  readonly account?: Account | undefined;
  readonly env?: NodeJS.ProcessEnv;
}

/** Runs a program to its end and gives its output. A failure carries the last lines it printed. */
export function run(command: string, args: readonly string[], { account, env }: RunOptions = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    // Another account may not be able to enter our working folder.
    const child = spawn(command, args, { ...account, env, cwd: '/', stdio: ['ignore', 'pipe', 'pipe'] });
    let output = '';
    let errors = '';
    child.stdout.setEncoding('utf8').on('data', (text: string) => (output += text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (errors += text));
    child.on('error', reject);
    child.on('close', (code) => {
      if (code === 0) resolve(output.trim());
      else reject(new Error(`\`${[command, ...args].join(' ')}\` failed:\n${lastLines(errors || output)}`));
    });
  });
}

export function lastLines(text: string): string {
  return text.trim().split('\n').slice(-8).join('\n');
}

const NOBODY: Account = { uid: 65_534, gid: 65_534 };

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

/** Who runs the server in root's place, since Postgres refuses root. */
export async function serverAccount(): Promise<Account> {
  try {
    const [uid, gid] = await Promise.all([run('id', ['-u', 'postgres']), run('id', ['-g', 'postgres'])]);
    return { uid: Number(uid), gid: Number(gid) };
  } catch {
    return NOBODY;
  }
}

/** Tries it as that account, because mode bits alone miss access lists and mounts. */
export async function canReach(account: Account | undefined, folder: string): Promise<boolean> {
  if (account === undefined) return true;
  return run('/bin/sh', ['-c', 'cd "$0"', folder], { account }).then(
    () => true,
    () => false,
  );
}
