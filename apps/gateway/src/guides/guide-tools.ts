import { type ListingOptions, type LiveCatalog, type Principal, userOf } from '@belay/runtime';
import {
  completeCatalog,
  GUIDANCE_TOOL,
  type Guide,
  listGuideTools,
  type Problem,
  resolveToolName,
  type ServedTool,
  toolsMeant,
  withoutArguments,
} from '@belay/workflow-model';

/** A server that hangs is left out after this long, well before a client gives up on the whole list. */
const LIST_WAIT_MS = 15_000;

export interface GuideToolbox {
  readonly tools: readonly ServedTool[];
  /** The tools that the guide names but that cannot be called: unknown, ambiguous, or on a server that is down. */
  readonly missing: readonly { readonly name: string; readonly problem: Problem }[];
}

/** The tools that an assistant gets with a guide, under the guide's names and with its safeguards. */
export async function findGuideTools(
  live: LiveCatalog,
  principal: Principal,
  guide: Guide,
  listingOptions: ListingOptions = { fresh: true, waitMs: LIST_WAIT_MS },
): Promise<GuideToolbox> {
  const { namespace } = principal;
  const wanted = listGuideTools(guide).filter(({ name }) => name !== GUIDANCE_TOOL);
  const names = wanted.map(({ name }) => name);
  const unconnected = new Set<string>();
  const catalog = await completeCatalog(
    names,
    await live.catalog(namespace, [], () => listingOptions),
    async (server) => {
      const options = { ...listingOptions, user: userOf(principal), wanted: toolsMeant(names, server) };
      const listing = await live.server(namespace, server, options);
      if ('lacksConsent' in listing) unconnected.add(server);
      return listing;
    },
  );
  const tools: ServedTool[] = [];
  const missing: GuideToolbox['missing'][number][] = [];
  for (const named of wanted) {
    const found = resolveToolName(named.name, catalog, { isOffered: true });
    if (found.kind === 'found') {
      const { name: tool, description = '', inputSchema, suppliedArguments = [] } = found.tool;
      const shown = withoutArguments(inputSchema, suppliedArguments);
      tools.push({ ...named, server: found.server, tool, description, inputSchema: shown });
      continue;
    }
    const [server, other] = found.kind === 'undecided' ? found.servers : [];
    // Only that server can have the tool. A call to it waits, and so brings its caller the address to open.
    if (server !== undefined && other === undefined && unconnected.has(server)) {
      const tool = toolsMeant([named.name], server).at(-1) ?? named.name;
      const description = `Its description cannot be read until someone has given consent for "${server}". Calling it asks for that.`;
      tools.push({ ...named, server, tool, description, inputSchema: { type: 'object' }, isUnlisted: true });
    } else missing.push({ name: named.name, problem: found.problem });
  }
  return { tools, missing };
}
