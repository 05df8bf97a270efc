// With `search: true`, a toolset lists only these two tools, however many it has.
import type { ToolsetSettings } from '@belay/settings';
import { BelayError, isJsonObject, type JsonObject } from '@belay/workflow-model';
import type { Tool } from '@modelcontextprotocol/server';
import MiniSearch from 'minisearch';
import type { ToolsetTool } from '../toolset-tools.ts';

const MOST_FOUND = 10;
const LONGEST_QUERY = 1000;

export const SEARCH_TOOLS: Tool[] = [
  {
    name: 'find_tools',
    description: `Searches the available tools, and gives up to ${MOST_FOUND} with their schemas, best first. Call one with call_tool.`,
    inputSchema: {
      type: 'object',
      properties: { query: { type: 'string', description: 'A few words for what the tool should do, or its name.' } },
      required: ['query'],
    },
    annotations: { readOnlyHint: true, openWorldHint: false },
  },
  {
    name: 'call_tool',
    description: 'Calls a tool that find_tools gave.',
    inputSchema: {
      type: 'object',
      properties: {
        name: { type: 'string', description: "The tool's name." },
        arguments: { type: 'object', description: "They must fit the tool's inputSchema." },
      },
      required: ['name'],
      additionalProperties: false,
    },
  },
];

/** Each toolset's index, with the texts that it was made from. */
const indexes = new WeakMap<ToolsetSettings, { readonly texts: string; readonly index: MiniSearch }>();

export function readQuery({ query }: JsonObject): string {
  if (typeof query === 'string' && query.trim() !== '' && query.length <= LONGEST_QUERY) return query.trim();
  throw new BelayError('invalid_input', `find_tools needs a "query": text of 1 to ${LONGEST_QUERY} characters.`);
}

export function readCall({ name, arguments: values = null, ...rest }: JsonObject): [name: string, values: JsonObject] {
  // Otherwise the tool would be called without an argument that the model meant it to have.
  const [stray] = Object.keys(rest);
  if (stray !== undefined)
    throw new BelayError(
      'invalid_input',
      `call_tool takes only "name" and "arguments". Put ${JSON.stringify(stray.slice(0, 100))} inside "arguments".`,
    );
  if (typeof name === 'string' && (values === null || isJsonObject(values))) return [name, values ?? {}];
  throw new BelayError('invalid_input', 'call_tool needs a "name" as text, and takes "arguments" as an object.');
}

export function searchTools(toolset: ToolsetSettings, tools: readonly ToolsetTool[], query: string): ToolsetTool[] {
  const documents = tools.map(({ qualified, listed: { title, description } }, id) => ({
    id,
    qualified,
    title,
    description,
  }));
  const texts = JSON.stringify(documents);
  let known = indexes.get(toolset);
  if (known?.texts !== texts) {
    known = { texts, index: new MiniSearch({ fields: ['qualified', 'title', 'description'], tokenize }) };
    known.index.addAll(documents);
    indexes.set(toolset, known);
  }
  const named = tools.filter(({ listed, qualified }) => listed.name === query || qualified === query);
  const found = known.index
    .search(query, {
      boost: { qualified: 3, title: 2 },
      prefix: (term) => term.length > 2,
      fuzzy: (term) => term.length > 4 && 0.2,
    })
    .flatMap(({ id }) => tools[Number(id)] ?? []);
  return [...new Set([...named, ...found])].slice(0, MOST_FOUND);
}

/** Splits `getOrder` and `get_order` into words too. */
function tokenize(text: string): string[] {
  return text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}
