import type { ListingOptions, LiveCatalog } from '@belay/runtime';
import {
  BelayError,
  completeCatalog,
  GUIDANCE_TOOL,
  type Guide,
  listGuideTools,
  type Problem,
  resolveToolName,
  type ServedTool,
  withoutArguments,
} from '@belay/workflow-model';

export interface GuideToolbox {
  readonly tools: readonly ServedTool[];
  /** The tools that the guide names but no server offers. */
  readonly missing: readonly { readonly name: string; readonly problem: Problem }[];
}

/** The tools that an assistant gets with a guide, under the guide's names and with its safeguards. */
export async function findGuideTools(
  live: LiveCatalog,
  namespace: string,
  guide: Guide,
  fresh = true,
): Promise<GuideToolbox> {
  const listingOptions: ListingOptions = { fresh, waitMs: Number.POSITIVE_INFINITY };
  const wanted = listGuideTools(guide).filter(({ name }) => name !== GUIDANCE_TOOL);
  const catalog = await completeCatalog(
    wanted.map(({ name }) => name),
    await live.catalog(namespace, [], listingOptions),
    (server) => live.server(namespace, server, listingOptions),
  );
  const tools: ServedTool[] = [];
  const missing: GuideToolbox['missing'][number][] = [];
  for (const named of wanted) {
    const found = resolveToolName(named.name, catalog);
    if (found.kind === 'found') {
      const { name: tool, description = '', inputSchema, suppliedArguments = [] } = found.tool;
      const shown = withoutArguments(inputSchema, suppliedArguments);
      tools.push({ ...named, server: found.server, tool, description, inputSchema: shown });
    } else if (found.kind === 'unknown') missing.push({ name: named.name, problem: found.problem });
    else {
      const { message, hint = '' } = found.problem;
      throw new BelayError(found.kind === 'undecided' ? 'server_down' : 'invalid_request', `${message} ${hint}`.trim());
    }
  }
  return { tools, missing };
}
