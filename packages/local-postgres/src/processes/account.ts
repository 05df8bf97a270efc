import { type Account, run } from './run.ts';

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
