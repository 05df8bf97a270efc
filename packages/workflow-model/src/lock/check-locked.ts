import { type Findings, mergeFindings, Report } from '../diagnostics/report.ts';
import { didYouMean } from '../diagnostics/suggest.ts';
import { quote } from '../diagnostics/wording.ts';
import type { Inspection } from '../formats/inspect-workflow.ts';
import { listProbeReads } from '../formats/reconcile.ts';
import type { ReconcileRule } from '../plan/blocks.ts';
import type { Plan } from '../plan/plan.ts';
import { followPath } from '../schemas/follow-path.ts';
import type { CatalogTool } from '../tools/catalog.ts';
import { checkSchemas, explainStray, type SchemaFindings } from '../tools/check-schemas.ts';
import { checkTools, explainMissing, explainUnsafeProbe } from '../tools/check-tools.ts';
import { resolveToolName } from '../tools/resolve-tool-name.ts';
import { isJsonList, isJsonObject, type Json } from '../values/json.ts';
import { catalogOf, type KnownServers, type Listings, listingsOf, listUses, lockedName } from './known-servers.ts';
import { LOCK_FILE, type Lock } from './lock-file.ts';

const REMEDY = 'If it is new, run "belay lock".';
const ABOUT_ARGUMENTS = ['missing_argument', 'judgement'];

/** Checks a workflow against the tools in a lock. It contacts nothing. */
export function checkLocked(workflow: Inspection, lock: Lock, known: KnownServers, strict = false): SchemaFindings {
  const { plan, file } = workflow;
  const { services } = known;
  const catalog = catalogOf(plan, listingsOf(lock), known);
  // A lock has only the tools in use, so it cannot say that a server lacks one.
  const names = only(
    checkTools(plan, catalog, file, services, strict),
    (code) => code !== 'unknown_tool' && code !== 'unsafe_probe',
  );
  const schemas = checkSchemas(workflow, catalog, { services, strict });
  const stale = new Report(file);
  reportUnlocked(stale, plan, lock, known, strict);
  return { ...mergeFindings(names, stale.findings(), schemas), unchecked: schemas.unchecked };
}

/**
 * Reports what would be missing from a lock made from these listings: unknown servers and tools, and servers that are
 * down.
 */
export function checkListed({ plan, file }: Inspection, live: Listings, known: KnownServers): Findings {
  const catalog = catalogOf(plan, live, known, { status: 'unchecked' });
  return only(checkTools(plan, catalog, file, known.services), (code) => !ABOUT_ARGUMENTS.includes(code));
}

/** Reports what `compareLock` cannot see: tools that a workflow uses but the lock lacks, and servers that are down. */
export function findUnlocked(workflow: Inspection, lock: Lock, live: Listings, known: KnownServers): Findings {
  const { plan, file } = workflow;
  const stale = new Report(file);
  const catalog = catalogOf(plan, live, known);
  // A guide may name a tool that no server has, and locking again would not add it.
  const toolNames = plan.toolNames?.filter(({ name }) => resolveToolName(name, catalog).kind === 'found');
  reportUnlocked(stale, { ...plan, toolNames }, lock, known, true);
  const listed = only(checkListed(workflow, live, known), (code) => code !== 'unknown_tool');
  return mergeFindings(listed, stale.findings());
}

function only({ errors, warnings }: Findings, isKept: (code: string) => boolean): Findings {
  return { errors: errors.filter(({ code }) => isKept(code)), warnings: warnings.filter(({ code }) => isKept(code)) };
}

function reportUnlocked(report: Report, plan: Plan, lock: Lock, known: KnownServers, strict: boolean): void {
  const catalog = catalogOf(plan, listingsOf(lock), known);
  const servers = new Map(Object.entries(lock.servers));
  for (const { server, tool, site, probeOf: rule, isFromSettings } of listUses(plan, catalog, known)) {
    const listing = catalog.get(server);
    if (!listing || report.isFull()) continue;
    const probe = rule && listing.status === 'up' ? listing.tools.find(({ name }) => name === tool) : undefined;
    if (probe?.isRepeatable === false) report.error(site, explainUnsafeProbe(server, probe.name));
    if (probe) for (const problem of missingFromProbe(probe, rule?.arguments ?? {})) report.error(site, problem);
    // `checkSchemas` checks a workflow's own rule, at the place of each read.
    for (const { isUncertain, ...problem } of probe && rule && isFromSettings ? strayProbeReads(probe, rule) : [])
      report.add(isUncertain && !strict ? 'warning' : 'error', site, problem);
    const locked = servers.get(lockedName(plan, server, known));
    const role = rule ? ` The call's "reconcile" needs it for its probe.` : '';
    if (!locked || (tool === null && !locked.all_tools)) {
      const message = `${LOCK_FILE} does not have ${locked ? 'all the tools of ' : ''}the server ${quote(server)}.${role}`;
      report.error(site, { code: 'not_locked', message, hint: 'Run "belay lock".' });
    } else if (tool !== null && !Object.hasOwn(locked.tools, tool)) {
      report.error(site, {
        code: 'unknown_tool',
        message: `${LOCK_FILE} has no tool ${quote(tool)} of the server ${quote(server)}.${role}`,
        hint: `${didYouMean(tool, Object.keys(locked.tools)) ?? 'Check its name.'} ${REMEDY}`,
      });
    }
  }
  for (const { name, site } of plan.toolNames ?? []) {
    const found = resolveToolName(name, catalog);
    if (found.kind !== 'unknown') continue;
    report.add(strict ? 'error' : 'warning', site, {
      code: 'unknown_tool',
      message: `${LOCK_FILE} has no tool ${quote(name)}.`,
      hint: `${found.problem.hint} ${REMEDY}`,
    });
  }
}

/** A probe is first called after a crash, which is too late to find that it lacks an argument. */
function missingFromProbe({ name, inputSchema: { required }, suppliedArguments = [] }: CatalogTool, written: Json) {
  if (!isJsonObject(written) || !isJsonList(required)) return [];
  const given = [...Object.keys(written), ...suppliedArguments];
  const strays = given.filter((key) => !required.includes(key));
  return required.flatMap((wanted) =>
    typeof wanted === 'string' && !given.includes(wanted) ? [explainMissing('reconcile', name, wanted, strays)] : [],
  );
}

function strayProbeReads({ name, outputSchema }: CatalogTool, rule: ReconcileRule) {
  return listProbeReads(rule).flatMap(({ written, path }) => {
    const end = followPath(outputSchema ?? true, path);
    const subject = `In this call's "reconcile" in belay.yaml, ${quote(written.join('.'))}`;
    return end.kind === 'stray' ? [explainStray(subject, `the probe ${quote(name)}`, end, [end])] : [];
  });
}
