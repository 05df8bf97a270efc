import { matchesPattern, type PolicyRule, SEARCH_NAME } from '@belay/engine';
import { didYouMean } from '@belay/workflow-model';
import type { AgentSettings, ServerSettings, ServiceSettings } from '../ports/operator-settings.ts';
import { BUILT_IN_SERVERS } from '../ports/tools.ts';
import { takesAnyMethod } from '../tools/http-services.ts';

interface Configured {
  readonly policies: readonly PolicyRule[];
  readonly servers: ReadonlyMap<string, ServerSettings>;
  readonly services: ReadonlyMap<string, ServiceSettings>;
  readonly agents: ReadonlyMap<string, AgentSettings>;
}

type Patterns = Pick<PolicyRule, 'name' | 'tools'>;

/** What only a running Belay knows. Undefined means that it cannot be told, and then nothing is warned of. */
export interface KnownNames {
  tools?(server: string): Promise<readonly string[] | undefined>;
  /** `tools` gives only some of a server's tools, as a lock does. Then only a near miss of one of them is warned of. */
  readonly isPartial?: boolean;
  workflows?(): Promise<readonly string[] | undefined>;
}

/** A warning for each pattern that matches no known tool, since a misspelt pattern guards nothing. */
export function unmatchedPatterns(settings: Configured, known: KnownNames = {}): Promise<string[]> {
  return warningsFor('policy', settings.policies, settings, known);
}

/** The same for a toolset, where a misspelt pattern leaves a tool out. */
export function unmatchedInToolset(
  settings: Configured,
  { name, tools }: Patterns,
  known: KnownNames,
): Promise<string[]> {
  // A whole server was checked with the settings, and need not be started for this. A `per_run` one may have other tools
  // for each caller.
  const doubtful = tools.filter(
    (pattern) => !/(^|\.)\*$/.test(pattern) && !settings.servers.get(pattern.split('.')[0] ?? '')?.perRun,
  );
  return warningsFor('toolset', [{ name, tools: doubtful }], settings, known);
}

async function warningsFor(
  kind: 'policy' | 'toolset',
  owners: readonly Patterns[],
  settings: Configured,
  known: KnownNames,
): Promise<string[]> {
  const { servers, services, agents } = settings;
  const holders = [...new Set([...BUILT_IN_SERVERS, ...servers.keys(), ...services.keys()])];
  const listings = new Map<string, Promise<readonly string[] | undefined>>();

  async function listUnder(prefix: string): Promise<readonly string[] | undefined> {
    if (prefix === 'a2a:') return [...agents.keys()];
    if (prefix === 'workflow:') return known.workflows?.();
    const holder = prefix.slice(0, -1);
    const service = services.get(holder);
    if (service?.kind === 'module') return undefined;
    const server = service?.server ?? holder;
    return takesAnyMethod(servers.get(server)) ? undefined : known.tools?.(server);
  }

  async function warningFor(owner: string, pattern: string): Promise<string[]> {
    if (matchesPattern(pattern, SEARCH_NAME)) return [];
    const [start = ''] = pattern.split('*');
    const prefixes = ['a2a:', 'workflow:', ...holders.map((holder) => `${holder}.`)];
    const names: string[] = [];
    for (const prefix of prefixes) {
      if (!start.startsWith(prefix) && !(start !== pattern && prefix.startsWith(start))) continue;
      const listing = listings.get(prefix) ?? listUnder(prefix);
      listings.set(prefix, listing);
      const listed = (await listing)?.map((name) => prefix + name);
      if (!listed || listed.some((name) => matchesPattern(pattern, name))) return [];
      const isNear = () =>
        didYouMean(
          pattern.slice(prefix.length),
          listed.map((name) => name.slice(prefix.length)),
        );
      if (known.isPartial && prefix.endsWith('.') && (start !== pattern || !isNear())) return [];
      names.push(...listed);
    }
    const tool = pattern.slice(pattern.indexOf('.'));
    const hint = didYouMean(pattern, names.length > 0 ? names : holders.map((holder) => holder + tool));
    return [`The pattern "${pattern}" of the ${kind} "${owner}" matches no known tool.${hint ? ` ${hint}` : ''}`];
  }

  const all = owners.flatMap(({ name, tools }) => tools.map((pattern) => warningFor(name, pattern)));
  return (await Promise.all(all)).flat();
}
