import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Settings } from '@belay/settings';
import type { Diagnostic, Plan } from '@belay/workflow-model';
import {
  catalogOf,
  type KnownServers,
  LARGEST_LOCK,
  LOCK_FILE,
  type Lock,
  type LockReading,
  listingsOf,
  readLock,
} from '@belay/workflow-model/lock';
import { readUserFile } from '../files/user-files.ts';

/** Beside belay.yaml. */
export function lockPath(settings: Settings): string {
  return relative(process.cwd(), join(settings.projectDir, LOCK_FILE));
}

/** Null if there is no lock. */
export async function readProjectLock(settings: Settings): Promise<LockReading | null> {
  const path = lockPath(settings);
  if (!existsSync(path)) return null;
  const reading = readLock(await readUserFile(path, LARGEST_LOCK), path);
  const remedy = 'Restore the file, or delete it and run "belay lock".';
  return { ...reading, errors: reading.errors.map((error) => ({ ...error, hint: remedy })) };
}

/** Which of a plan's calls would need a person after a crash, as far as the settings and the lock tell. */
export async function adviseOnProject(
  plan: Plan,
  file: string,
  settings: Settings,
  lock?: Lock | null,
): Promise<Diagnostic[]> {
  const { adviseOnCrashes, BUILT_IN_SERVERS } = await import('@belay/runtime');
  const known = await knownServersOfProject(settings, lock ?? undefined);
  const catalog = catalogOf(plan, lock ? listingsOf(lock) : new Map(), known);
  return adviseOnCrashes(plan, { settings, catalog, builtIn: BUILT_IN_SERVERS }, file);
}

/** The servers that the project's workflows may name. With no belay.yaml, they are taken from the lock. */
export async function knownServersOfProject(settings: Settings, lock?: Lock): Promise<KnownServers> {
  const { BUILT_IN_SERVERS, knownServersOf } = await import('@belay/runtime');
  const locked = settings.configFile === null ? Object.keys(lock?.servers ?? {}) : [];
  return knownServersOf(settings, [...BUILT_IN_SERVERS, ...locked]);
}
