/** Why a toolset's or a policy's pattern can match no tool, whatever tools there are. */
export function problemWithForm(pattern: string): [message: string, hint: string] | undefined {
  // Assistants see `server__tool`, so people copy that form.
  const isListedName = /.__./.test(pattern);
  if (/^(a2a|workflow):.|.\..|\*/s.test(pattern)) return undefined;
  const forms = 'Write server.tool, Service.method, a2a:NAME or workflow:ID.';
  const meant = isListedName
    ? pattern.replace('__', '.')
    : pattern.replace(/^(?:ask_|agent:)(?=.)/, 'a2a:').replace(/^run_(?=.)/, 'workflow:');
  const forServer = /^[\w-]+$/.test(pattern) ? ` For all of a server's tools, write "${pattern}.*".` : '';
  return [
    `"${pattern}" cannot match any tool.`,
    meant === pattern ? forms + forServer : `Did you mean "${meant}"? ${forms}`,
  ];
}
