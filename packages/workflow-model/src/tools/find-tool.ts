import type { ToolTarget } from '../formats/trace.ts';
import type { CatalogTool, ToolCatalog } from './catalog.ts';
import { resolveToolName } from './resolve-tool-name.ts';
import type { ServiceBindings } from './tool-uses.ts';

export interface ToolAddress {
  readonly server: string;
  readonly tool: string;
}

/** Undefined for a service that is no MCP server, and for a guide's name that does not lead to exactly one tool. */
export function addressOf(
  target: ToolTarget,
  catalog: ToolCatalog,
  services: ServiceBindings,
): ToolAddress | undefined {
  if (target.kind === 'tool') return target;
  if (target.kind === 'named') {
    const found = resolveToolName(target.name, catalog);
    return found.kind === 'found' ? { server: found.server, tool: found.tool.name } : undefined;
  }
  const { server } = services.get(target.service) ?? { server: target.service };
  return server === undefined ? undefined : { server, tool: target.method };
}

export function findTool(catalog: ToolCatalog, address: ToolAddress | undefined): CatalogTool | undefined {
  const server = address && catalog.get(address.server);
  return server?.status === 'up' ? server.tools.find(({ name }) => name === address?.tool) : undefined;
}
