import { chmod, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { BelayError, messageOf } from '@belay/workflow-model';

/** Whole or not at all. A link stays a link, and the file keeps its mode. */
export async function replaceFile(file: string, content: string | Uint8Array): Promise<void> {
  const path = await realpath(file).catch(() => file);
  const draft = `${path}.${process.pid}.tmp`;
  try {
    const old = await stat(path).catch(() => undefined);
    await writeFile(draft, content, { flush: true });
    if (old) await chmod(draft, old.mode);
    await rename(draft, path);
  } catch (cause) {
    await rm(draft, { force: true });
    throw new BelayError('bad_usage', `Cannot write ${file}: ${messageOf(cause)}`, { cause });
  }
}
