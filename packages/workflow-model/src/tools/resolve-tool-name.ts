import type { Problem } from '../diagnostics/report.ts';
import { didYouMean } from '../diagnostics/suggest.ts';
import { listNames, quote } from '../diagnostics/wording.ts';
import type { CatalogTool, ToolListing } from './catalog.ts';

export type ToolResolution<Tool = CatalogTool> =
  | { readonly kind: 'found'; readonly server: string; readonly tool: Tool }
  | { readonly kind: 'unknown' | 'ambiguous'; readonly problem: Problem }
  /** The answer depends on these servers, whose tools are not known. */
  | { readonly kind: 'undecided'; readonly servers: readonly string[]; readonly problem: Problem };

/**
 * For `pkg-function`: the tool `function` on the server `pkg`, else a tool with the whole name on any server. A server
 * that is down may have a tool of the same name, so the answer waits for it. `isOffered` is for a caller who is shown the
 * tool that was found, and chooses whether to call it.
 */
export function resolveToolName<Tool extends { readonly name: string }>(
  name: string,
  catalog: ReadonlyMap<string, ToolListing<Tool>>,
  { isOffered = false } = {},
): ToolResolution<Tool> {
  const servers = [...catalog.keys()];
  const byPrefix = servers
    .filter((server) => name.startsWith(`${server}-`))
    .map((server) => ({ server, wanted: name.slice(server.length + 1) }));
  for (const candidates of [byPrefix, servers.map((server) => ({ server, wanted: name }))]) {
    const found = candidates.flatMap(({ server, wanted }) => {
      const tool = toolsOf(catalog.get(server)).find((offered) => offered.name === wanted);
      return tool ? [{ server, tool }] : [];
    });
    if (found.length > 1) {
      const places = listNames(found.map(({ server, tool }) => `${tool.name} on ${server}`));
      const message = `The tool name ${quote(name)} is ambiguous: it fits ${places}.`;
      const hint = 'Put the name of the server and a hyphen before it, or rename one of the servers.';
      return { kind: 'ambiguous', problem: { code: 'ambiguous_tool', message, hint } };
    }
    const silent = candidates.map(({ server }) => server).filter((server) => catalog.get(server)?.status !== 'up');
    const isSettled = isOffered && found[0] && silent.every((server) => catalog.get(server)?.status === 'down');
    if (silent.length > 0 && !isSettled)
      return { kind: 'undecided', servers: silent, problem: undecided(name, silent, catalog) };
    if (found[0]) return { kind: 'found', ...found[0] };
  }
  const problem = {
    code: 'unknown_tool',
    message: `No server has the tool ${quote(name)}.`,
    // Worked out only if it is shown, since a guide may name thousands of unknown tools.
    get hint() {
      const offered = [...catalog].flatMap(([server, listing]) =>
        toolsOf(listing).map((tool) => (tool.name.startsWith(`${server}-`) ? tool.name : `${server}-${tool.name}`)),
      );
      const form = `A name is a server, a hyphen and one of its tools. The servers are ${listNames(servers)}.`;
      return didYouMean(name, offered) ?? form;
    },
  };
  return { kind: 'unknown', problem };
}

/** The tools of a server that a guide's names may mean. */
export function toolsMeant(names: readonly string[], server: string): string[] {
  return names.flatMap((name) => (name.startsWith(`${server}-`) ? [name, name.slice(server.length + 1)] : [name]));
}

/** Asks for the tools of the unchecked servers that the names depend on, and so starts no other server. */
export async function completeCatalog<Tool extends { readonly name: string }>(
  names: readonly string[],
  known: ReadonlyMap<string, ToolListing<Tool>>,
  ask: (server: string) => Promise<ToolListing<Tool>>,
): Promise<ReadonlyMap<string, ToolListing<Tool>>> {
  const catalog = new Map(known);
  // First the servers that the names start with, then if need be all the others.
  for (let round = 0; round < 2; round++) {
    const resolutions = [...new Set(names)].map((name) => resolveToolName(name, catalog));
    const wanted = new Set(resolutions.flatMap((found) => (found.kind === 'undecided' ? found.servers : [])));
    const unasked = [...wanted].filter((server) => catalog.get(server)?.status === 'unchecked');
    await Promise.all(unasked.map(async (server) => catalog.set(server, await ask(server))));
  }
  return catalog;
}

function toolsOf<Tool>(listing: ToolListing<Tool> | undefined): readonly Tool[] {
  return listing?.status === 'up' ? listing.tools : [];
}

function undecided(
  name: string,
  servers: readonly string[],
  catalog: ReadonlyMap<string, ToolListing<unknown>>,
): Problem {
  const reasons = servers.map((server) => {
    const listing = catalog.get(server);
    const state = listing?.status === 'down' ? `cannot be reached: ${listing.message}` : 'was not asked.';
    return `The server ${quote(server)} ${state}`;
  });
  return {
    code: 'server_down',
    message: `The tool ${quote(name)} cannot be looked up. ${reasons.join(' ')}`,
    hint: 'Start the server, or check its entry in belay.yaml.',
  };
}
