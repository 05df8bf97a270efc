import type { CallTarget, Plan } from '@belay/workflow-model';

/** A call that Belay passes on has a plan but no document. This stands in for its source, as YAML comments. */
export function describeCall({ id, root, relayedStep }: Plan): string {
  const block = root.kind === 'flow' && relayedStep !== undefined ? root.nodes[0]?.block : undefined;
  if (block?.kind !== 'call' || block.target.kind === 'chosen') return '';
  return [
    `# This run has no workflow document. It is one call through ${JSON.stringify(id)}, to ${nameOf(block.target)}.`,
    "# The run's input is the call's arguments, and its output is the result.",
    '',
  ].join('\n');
}

function nameOf(target: CallTarget): string {
  const quoted = JSON.stringify;
  if (target.kind === 'tool') return `the tool ${quoted(target.tool)} of the server ${quoted(target.server)}`;
  if (target.kind === 'service') return `the method ${quoted(target.method)} of the service ${quoted(target.service)}`;
  return target.kind === 'a2a' ? `the agent ${quoted(target.agent)}` : quoted(target);
}
