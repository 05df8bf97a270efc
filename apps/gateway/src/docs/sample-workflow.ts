/** The example in the OpenAPI document. It runs as it is, with no server configured. */
export const SAMPLE_WORKFLOW = {
  name: 'Write a note',
  nodes: [
    { id: 'write', mcp_server: 'file_tools', tool: 'write_file', params: { path: 'note.txt', content: 'Hello' } },
  ],
};
