import type { Site } from '../diagnostics/report.ts';
import { listNames } from '../diagnostics/wording.ts';
import type { Inspection } from '../formats/inspect-workflow.ts';
import type { ToolTarget } from '../formats/trace.ts';
import type { CatalogTool } from '../tools/catalog.ts';
import { addressOf, findTool } from '../tools/find-tool.ts';
import { describeSchemaChange, differ } from './describe-change.ts';
import { breakOfRead, breaksOfCall, type Versions } from './find-breaks.ts';
import { catalogOf, type KnownServers, type Listings, listingsOf, listUses, lockedName } from './known-servers.ts';
import type { Lock } from './lock-file.ts';

export interface LockChange {
  /** As the lock names it. */
  readonly server: string;
  readonly tool: string;
  readonly kind: 'removed' | 'added' | 'input' | 'output' | 'annotations' | 'description';
  readonly message: string;
  /** Empty for a harmless change. */
  readonly breaks: readonly Break[];
}

export interface Break extends Site {
  readonly workflow: string;
  readonly file: string | null;
  /** The step that calls the tool, or null if the tool is only offered to a model. */
  readonly step: string | null;
  readonly reason: string;
}

type Change = Omit<LockChange, 'breaks'> & { readonly breaks: Break[] };

/** The annotations that make a tool's calls repeatable. */
const PROMISES = ['readOnlyHint', 'idempotentHint'];

/** How the live tools differ from the locked ones, and what each difference breaks. A server that is down is left out. */
export function compareLock(
  lock: Lock,
  live: Listings,
  workflows: readonly Inspection[],
  known: KnownServers,
): LockChange[] {
  const locked = listingsOf(lock);
  const changes = [...locked].flatMap(([server, was]): Change[] => {
    const is = live.get(server);
    if (was.status !== 'up' || is?.status !== 'up') return [];
    const isNew = ({ name }: CatalogTool) => !was.tools.some((tool) => tool.name === name);
    const added = lock.servers[server]?.all_tools ? is.tools.filter(isNew) : [];
    return [
      ...was.tools.flatMap((before) => {
        const after = is.tools.find(({ name }) => name === before.name);
        return changesOf(before, after).map(([kind, message]) => ({ tool: before.name, kind, message }));
      }),
      ...added.map(
        ({ name }) => ({ tool: name, kind: 'added', message: 'It is new, and agents are offered it.' }) as const,
      ),
    ].map((change) => ({ server, ...change, breaks: [] }));
  });
  for (const workflow of workflows) noteBreaks(changes, workflow, { locked, live }, known);
  return changes;
}

function changesOf(before: CatalogTool, after: CatalogTool | undefined): [LockChange['kind'], string][] {
  if (!after) return [['removed', 'The server no longer has it.']];
  const changes: [LockChange['kind'], string][] = [];
  for (const [kind, key] of [
    ['input', 'inputSchema'],
    ['output', 'outputSchema'],
  ] as const) {
    if (!differ(before[key], after[key])) continue;
    changes.push([kind, `Its ${kind} changed: ${describeSchemaChange(before[key], after[key])}.`]);
  }
  const [was = {}, is = {}] = [before.annotations, after.annotations];
  const notes = Object.keys({ ...was, ...is })
    .filter((key) => differ(was[key], is[key]))
    .map((key) => `${key} is ${is[key] === undefined ? 'gone' : `now ${JSON.stringify(is[key])}`}`);
  if (notes.length > 0) changes.push(['annotations', `Its annotations changed: ${listNames(notes)}.`]);
  for (const key of ['title', 'description'] as const) {
    const [old, now] = [before, after].map((tool) => JSON.stringify(tool[key] ?? ''));
    if (old !== now) changes.push(['description', `Its ${key}, which models read, changed from ${old} to ${now}.`]);
  }
  return changes;
}

function noteBreaks(
  changes: readonly Change[],
  { plan, file, document, trace }: Inspection,
  listings: Readonly<Record<'locked' | 'live', Listings>>,
  known: KnownServers,
): void {
  const locked = catalogOf(plan, listings.locked, known);
  const live = catalogOf(plan, listings.live, known);
  const uses = listUses(plan, locked, known);
  for (const { server, tool, kind, breaks } of changes) {
    const local = [...locked.keys()].find((name) => lockedName(plan, name, known) === server);
    if (local === undefined) continue;
    const [before, after] = [locked, live].map((catalog) => findTool(catalog, { server: local, tool }));
    const note = (step: string | null, reason: string | undefined, locate: () => Site): void => {
      if (reason !== undefined) breaks.push({ workflow: plan.id, file: file ?? null, step, ...locate(), reason });
    };
    const isTool = (target: ToolTarget): boolean => {
      const address = addressOf(target, locked, known.services);
      return address?.server === local && address.tool === tool;
    };
    for (const use of uses.filter((candidate) => candidate.server === local)) {
      if (kind === 'removed' && use.tool === tool) note(use.step, 'It uses the tool.', () => use.site);
      if (kind !== 'annotations' || (use.tool ?? tool) !== tool || !before || !after) continue;
      note(use.step, lostPromise({ before, after }), () => use.site);
    }
    if (!before || !after) continue;
    for (const call of kind === 'input' ? trace.calls.filter(({ target }) => isTool(target)) : []) {
      for (const { path, reason } of breaksOfCall(call, { before, after })) {
        note(call.step, reason, () => document.locate([...call.at, ...path], 'key'));
      }
    }
    for (const read of kind === 'output' ? trace.reads.filter(({ sources }) => sources.some(isTool)) : []) {
      note(read.step, breakOfRead(read, { before, after }), () =>
        document.locateReference(read.at, read.written, read.offset),
      );
    }
  }
}

function lostPromise({ before, after }: Versions): string | undefined {
  const lost = PROMISES.find((key) => before.annotations?.[key] === true && after.annotations?.[key] !== true);
  return lost && `It uses the tool, which lost ${lost} and may no longer be safe to repeat.`;
}
