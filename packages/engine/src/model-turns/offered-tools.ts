import type { AgentTool, CallChoice, JsonObject } from '@belay/workflow-model';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

export interface OfferedTool {
  readonly name: string;
  readonly description: string;
  readonly schema: JsonObject;
  readonly choice: CallChoice | null;
  readonly route?: string;
  readonly transferTo: string | null;
}

const NO_ARGUMENTS = { type: 'object', properties: {} };
const A_MESSAGE = {
  type: 'object',
  properties: {
    message: {
      type: 'string',
      minLength: 1,
      description: 'The task, with all that the agent needs. It sees nothing else.',
    },
  },
  required: ['message'],
  additionalProperties: false,
};

/** A tool that the workflow itself describes. */
export function offerOwnTool(tool: Exclude<AgentTool, { kind: 'mcp' | 'a2a' | 'workflow' }>): OfferedTool {
  if (tool.kind === 'agent') {
    const { agent, description } = tool;
    return {
      name: `ask_${agent}`,
      description,
      schema: A_MESSAGE,
      choice: null,
      route: `agent:${agent}`,
      transferTo: null,
    };
  }
  if (tool.kind === 'transfer') {
    const { agent, description } = tool;
    return { name: `transfer_to_${agent}`, description, schema: NO_ARGUMENTS, choice: null, transferTo: agent };
  }
  if (tool.kind === 'routed') {
    const { name, description, schema } = tool;
    return { name, description, schema, choice: null, route: name, transferTo: null };
  }
  const { name, description, schema, service, method, requires_approval, approvals } = tool;
  return {
    name,
    description,
    schema,
    choice: {
      kind: 'service',
      service,
      method,
      requires_approval,
      ...(approvals && { approvals }),
      input_schema: schema,
    },
    transferTo: null,
  };
}

export function offerWorkflow(id: string, description: string, schema: JsonObject): OfferedTool {
  return { name: `run_${id}`, description, schema, choice: null, route: `workflow:${id}`, transferTo: null };
}

export function offerServerTool(server: string, tool: string, description: string, schema: JsonObject): OfferedTool {
  const choice = { kind: 'tool', server, tool, requires_approval: false } as const;
  return { name: `${server}__${tool}`, description, schema, choice, transferTo: null };
}

/** An A2A agent, as its card describes it. */
export function offerAgent(
  agent: string,
  card: { description: string; skills: readonly { id: string; description: string }[] },
): OfferedTool {
  const skills = card.skills.map(({ id, description }) => `\n- ${id}${description && `: ${description}`}`).join('');
  const properties = {
    message: { type: 'string', description: 'What you want of the agent.' },
    skill: { type: 'string', description: 'The id of one of its skills, if one fits.' },
    input: { type: 'object', description: "That skill's input." },
  };
  return {
    name: `ask_${agent}`,
    description: `Ask the agent ${agent}.${card.description && ` ${card.description}`}${skills && `\nIts skills:${skills}`}`,
    schema: { type: 'object', properties, required: ['message'], additionalProperties: false },
    choice: { kind: 'a2a', agent, requires_approval: false },
    transferTo: null,
  };
}

/** An agent's tools, by the names that the model knows them by. `serverOf` names the MCP server behind a service. */
export function toolboxOf(
  offers: readonly OfferedTool[],
  serverOf: (service: string) => string | undefined = (service) => service,
): Map<string, OfferedTool> {
  // The workflow's own names come first, so that a server's new tool never takes one of them.
  const ordered = withSharedGates(offers, serverOf).toSorted(
    (a, b) => Number(a.choice?.kind === 'tool') - Number(b.choice?.kind === 'tool'),
  );
  const toolbox = new Map<string, OfferedTool>();
  const seen = new Set<string>();
  for (const tool of ordered) {
    const identity = JSON.stringify([tool.name, tool.choice && { ...tool.choice, input_schema: undefined }]);
    if (seen.has(identity)) continue;
    seen.add(identity);
    const name = toolName(tool.name, identity, (candidate) => toolbox.has(candidate));
    toolbox.set(name, { ...tool, name });
  }
  return toolbox;
}

/** A gate on one of the workflow's tools also holds where `server.*` offers the same tool under another name. */
function withSharedGates(offers: readonly OfferedTool[], serverOf: (service: string) => string | undefined) {
  const gated = offers.flatMap(({ choice }) =>
    choice?.kind === 'service' && choice.requires_approval ? [choice] : [],
  );
  return offers.map((offer): OfferedTool => {
    const { choice } = offer;
    if (choice?.kind !== 'tool') return offer;
    const gates = gated.filter(({ service, method }) => serverOf(service) === choice.server && method === choice.tool);
    if (gates.length === 0) return offer;
    const approvals = gates.flatMap((gate) => gate.approvals ?? []);
    return { ...offer, choice: { ...choice, requires_approval: true, ...(approvals.length > 0 && { approvals }) } };
  });
}

/** What every provider accepts, so that a name does not depend on the model. */
const LEGAL = /^[A-Za-z_][\w-]{0,63}$/;
const LONGEST_STEM = 55;

/**
 * The name under which a model sees a tool. One that is illegal or taken gets a hash of the tool's identity as a
 * suffix. Unlike a counter, that stays the same from turn to turn when other tools come and go.
 */
function toolName(wanted: string, identity: string, isTaken: (name: string) => boolean): string {
  // The SDKs look names up in plain objects, so a name such as `constructor` cannot be used.
  if (LEGAL.test(wanted) && !(wanted in Object.prototype) && !isTaken(wanted)) return wanted;
  const stem = wanted.replace(/[^\w-]+/g, '_').replace(/^(?![A-Za-z_])/, '_');
  return `${stem.slice(0, LONGEST_STEM)}_${bytesToHex(sha256(utf8ToBytes(identity))).slice(0, 8)}`;
}

/** A model may call a name that it made up, and a provider refuses a conversation that holds an illegal one. */
export function legalName(called: string): string {
  return toolName(called, called, () => false);
}
