import { admits, BUILT_IN_SERVERS, DEFAULT_NAMESPACE, matchesPattern, namespaceSchema } from '@belay/runtime';
import { didYouMean } from '@belay/workflow-model';
import { z } from 'zod';
import { type FileReading, reportProblem } from './file-reading.ts';
import type { ToolsetSettings } from './settings.ts';
import { problemWithForm } from './tool-patterns.ts';

const word = z.string().trim().min(1);

export const toolsetSchema = z.strictObject({
  roles: z
    .array(word)
    .min(1)
    .optional()
    .describe('A key needs one of these roles, and the run scope. Default: every key of the namespace.'),
  namespace: namespaceSchema.default(DEFAULT_NAMESPACE),
  tools: z.array(word).min(1).describe('Patterns of server.tool, Service.method, a2a:NAME or workflow:ID, with *.'),
  search: z.boolean().default(false).describe('Lists only find_tools and call_tool, for sets that are large.'),
});

type Entry = { readonly namespaces?: readonly string[] | undefined };

/** Whether a pattern can match a name that begins with `prefix`, such as `crm.` or `workflow:`. */
export function reachesInto(pattern: string, prefix: string): boolean {
  const [start = ''] = pattern.split('*');
  return start.startsWith(prefix) || (start !== pattern && prefix.startsWith(start));
}

/** Which tools a server has, and which workflows exist, is known only later. The rest of each pattern is checked here. */
export function readToolsets(
  file: FileReading,
  written: { toolsets: Record<string, z.output<typeof toolsetSchema>> },
  known: {
    /** Of all the servers that the file names, even those that could not be read. */
    readonly names: Iterable<string>;
    readonly holders: ReadonlyMap<string, Entry>;
    readonly agents: ReadonlyMap<string, Entry>;
  },
): Map<string, ToolsetSettings> {
  const holders = [...new Set([...BUILT_IN_SERVERS, ...known.names, ...known.holders.keys()])];
  const agents = [...known.agents.keys()];

  function problemWith(pattern: string, namespace: string): [message: string, hint: string] | undefined {
    const malformed = problemWithForm(pattern);
    if (malformed) return malformed;
    if (reachesInto(pattern, 'workflow:')) return undefined;
    const reached = [
      ...holders.filter((name) => reachesInto(pattern, `${name}.`)).map((name) => known.holders.get(name)),
      ...agents.filter((name) => matchesPattern(pattern, `a2a:${name}`)).map((name) => known.agents.get(name)),
    ];
    if (reached.some((entry = {}) => admits(entry, namespace))) return undefined;
    if (reached.length > 0)
      return [`"${pattern}" is not open to the namespace "${namespace}".`, `Add "${namespace}" to its "namespaces".`];
    if (pattern.startsWith('a2a:'))
      return [`"${pattern}" names no agent.`, didYouMean(pattern.slice(4), agents) ?? 'Add it under "a2a_agents".'];
    const hint = didYouMean(pattern.split('.')[0] ?? '', holders) ?? 'Add it under "mcp_servers" or "services".';
    return [`"${pattern}" names no server or service.`, hint];
  }

  const toolsets = Object.entries(written.toolsets).map(([name, toolset]) => {
    const refuse = (at: (string | number)[], message: string, hint: string) =>
      reportProblem(file, ['toolsets', name, ...at], { code: 'bad_toolset', message, hint });
    if (!/^[A-Za-z\d][\w-]{0,62}$/.test(name))
      refuse([], `"${name}" cannot name a toolset.`, 'Use up to 63 letters, digits, hyphens and underscores.');
    for (const [index, pattern] of toolset.tools.entries()) {
      const problem = problemWith(pattern, toolset.namespace);
      if (problem) refuse(['tools', index], ...problem);
    }
    return [name, { ...toolset, name }] as const;
  });
  return new Map(toolsets);
}
