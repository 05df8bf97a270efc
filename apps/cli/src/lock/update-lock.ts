import { existsSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import type { Settings } from '@belay/settings';
import { BelayError, type Findings } from '@belay/workflow-model';
import {
  buildLock,
  checkListed,
  compareLock,
  findUnlocked,
  formatLock,
  type Inspection,
  type Lock,
  type LockChange,
} from '@belay/workflow-model/lock';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { replaceFile } from '../files/user-files.ts';
import { count } from '../terminal/output.ts';
import { findWorkflows } from './find-workflows.ts';
import { knownServersOfProject, lockPath, readProjectLock } from './project-lock.ts';

type Found = Findings & { readonly source: string };

export interface Outcome {
  readonly code: ExitCode;
  readonly summary: string;
  readonly found: readonly Found[];
  readonly changes?: readonly LockChange[];
  readonly written?: boolean;
}

/** Compares belay.lock with the live servers, and unless it is only to `check`, writes what they offer now. */
export async function updateLock(given: readonly string[], check: boolean, settings: Settings): Promise<Outcome> {
  const path = lockPath(settings);
  const reading = await readProjectLock(settings);
  if (reading && !reading.lock) return { code: EXIT.unusable, summary: `${path} cannot be read.`, found: [reading] };
  const previous = reading?.lock ?? null;
  if (check && !previous) throw new BelayError('bad_usage', `There is no ${path} to check. Run "belay lock" first.`);

  const extra = extraPaths(given, previous, settings);
  const files = await findWorkflows([...settings.workflows, ...extra], settings);
  if (files.length === 0) {
    throw new BelayError(
      'bad_usage',
      'There are no workflows. Name them, or list them under "workflows" in belay.yaml.',
    );
  }
  const workflows = files.flatMap(({ plan, inspection }) => (plan && inspection ? [inspection] : []));
  if (workflows.length < files.length) {
    const summary = `Nothing was ${check ? 'checked' : 'locked'}, since a workflow has errors.`;
    return { code: EXIT.unusable, summary, found: files.map((file) => ({ ...file, warnings: [] })) };
  }

  const plans = workflows.map(({ plan }) => plan);
  const known = await knownServersOfProject(settings);
  const live = await (await import('./ask-servers.ts')).askServers(plans, known, settings, previous);
  const changes = previous ? compareLock(previous, live, workflows, known) : [];
  const inEach = (find: (workflow: Inspection) => Findings): Found[] =>
    workflows.map((workflow, index) => ({ ...find(workflow), source: files[index]?.source ?? '' }));
  const down = [...live].flatMap(([name, { status }]) => (status === 'down' ? [name] : []));
  const silence = down.length > 0 ? ` No answer came from ${down.join(', ')}.` : '';

  if (check && previous) {
    const found = inEach((workflow) => findUnlocked(workflow, previous, live, known));
    const breaking = changes.filter(({ breaks }) => breaks.length > 0).length;
    const isStale = found.some(({ errors }) => errors.length > 0);
    const code = breaking > 0 || isStale ? EXIT.failed : down.length > 0 ? EXIT.unusable : EXIT.ok;
    const tally = `${count(breaking, 'breaking change')}, ${changes.length - breaking} harmless.`;
    const verdict = changes.length > 0 ? `${tally} To accept them, run "belay lock".` : 'No locked tool has changed.';
    return {
      code,
      summary: `${verdict}${isStale ? ` ${path} lacks what a workflow uses.` : ''}${silence}`,
      found,
      changes,
    };
  }

  const paths = extra.map((each) => relative(settings.projectDir, each).replaceAll(sep, '/') || '.').toSorted();
  const next = { ...buildLock(plans, live, known, previous), ...(paths.length > 0 && { paths }) };
  const written = !previous || formatLock(previous) !== formatLock(next);
  if (written) await replaceFile(path, formatLock(next));
  const found = inEach((workflow) => checkListed(workflow, live, known));
  const tools = Object.values(next.servers).flatMap((server) => Object.keys(server.tools)).length;
  const holds = `${count(tools, 'tool')} for ${count(plans.length, 'workflow')}`;
  const summary = `${written ? `Wrote ${path}` : `${path} is up to date`}: ${holds}.${silence && `${silence} That part is as it was.`}`;
  const isWhole = down.length === 0 && found.every(({ errors }) => errors.length === 0);
  return { code: isWhole ? EXIT.ok : EXIT.unusable, summary, found, changes, written };
}

/**
 * The paths to lock besides the `workflows` folders: those given, and those in the previous lock that still exist. So
 * locking one more file does not drop the tools of the others.
 */
function extraPaths(given: readonly string[], previous: Lock | null, { projectDir, workflows }: Settings): string[] {
  const remembered = (previous?.paths ?? []).map((path) => resolve(projectDir, path)).filter(existsSync);
  const all = new Set([...remembered, ...given.map((path) => resolve(path))]);
  return [...all].filter((path) => !workflows.includes(path));
}
