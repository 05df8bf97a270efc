export interface ToolListing {
  name: string;
  description: string;
  inputSchema: { type: 'object'; properties?: Record<string, Record<string, string>> };
  outputSchema?: { type: 'object'; required: string[] };
  annotations?: { readOnlyHint?: boolean; idempotentHint?: boolean };
}

const inputSchema: ToolListing['inputSchema'] = {
  type: 'object',
  properties: {
    label: { type: 'string', description: 'Calls are counted by label.' },
    value: { description: 'Comes back in the result.' },
    hold: { type: 'string', description: 'Waits until this gate is released.' },
    delay_ms: { type: 'number', description: 'Waits this long.' },
    fail: { type: 'number', description: 'This many calls with the label answer with an error.' },
  },
};

export function listing(name: string, description: string, rest: Partial<ToolListing> = {}): ToolListing {
  return { name, description, inputSchema, ...rest };
}

export const TOOL_LIST: readonly ToolListing[] = [
  listing('effect', 'Has an effect that must not happen twice.'),
  listing('read', 'Only reads.', { annotations: { readOnlyHint: true } }),
  listing('upsert', 'Has an effect that may be repeated.', { annotations: { idempotentHint: true } }),
  listing('echo', 'Returns its arguments.'),
  listing('noop', 'Returns its `value`, and is not written down.', { annotations: { readOnlyHint: true } }),
  listing('find', 'Lists the key and the value of each call whose label is `of`.', {
    annotations: { readOnlyHint: true },
  }),
  listing('crash', 'Ends the process instead of answering.'),
  listing('progress', 'Reports two steps of progress.'),
  listing('reply', 'Answers with `value` as the whole MCP result, whatever its output schema says.', {
    outputSchema: { type: 'object', required: ['promised'] },
  }),
  listing('throw', 'Answers with a JSON-RPC error whose message is `value`.'),
  listing('decline', 'Answers with an error of its own, whose message is `value`.'),
  listing('large', 'Returns a text of `value` characters.'),
  listing('environment', "Returns the server's environment variables."),
  listing('add_tool', 'Adds a tool named `value`, and announces it unless `quietly` is set.'),
  listing('routed', 'Needs `region` mirrored in an HTTP header.', {
    inputSchema: { type: 'object', properties: { region: { type: 'string', 'x-mcp-header': 'Region' } } },
  }),
  listing('ask', 'Asks "What is your name?", and returns the filled-in form as `answer`.'),
];
