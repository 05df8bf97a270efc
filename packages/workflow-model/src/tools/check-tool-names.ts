import type { Report } from '../diagnostics/report.ts';
import { listNames, quote } from '../diagnostics/wording.ts';
import type { ToolName } from '../plan/plan.ts';
import { requiredNames } from '../schemas/missing-fields.ts';
import type { ToolCatalog } from './catalog.ts';
import { resolveToolName } from './resolve-tool-name.ts';

/**
 * A guide is useful as a prompt even if it cannot run, so a tool that no server has is an error only in strict
 * validation.
 */
export function reportToolNames(
  report: Report,
  names: readonly ToolName[],
  catalog: ToolCatalog,
  strict: boolean,
): void {
  const silent = new Set<string>();
  for (const { name, site, call } of names) {
    if (report.isFull()) return;
    const found = resolveToolName(name, catalog);
    if (found.kind === 'found') {
      const given = [...(call?.given ?? []), ...(found.tool.suppliedArguments ?? [])];
      const missing = requiredNames(found.tool.inputSchema).filter((wanted) => !given.includes(wanted));
      if (!call || missing.length === 0) continue;
      report.warn(site, {
        code: 'judgement',
        message: `${quote(call.step)} needs a judgement, since it leaves out required arguments: ${listNames(missing)}.`,
        hint: 'Give them under "with".',
      });
    } else if (found.kind !== 'undecided') {
      report.add(strict || found.kind === 'ambiguous' ? 'error' : 'warning', site, found.problem);
    } else if (found.servers.some((server) => catalog.get(server)?.status === 'down' && !silent.has(server))) {
      for (const server of found.servers) silent.add(server);
      report.warn(site, found.problem);
    }
  }
}
