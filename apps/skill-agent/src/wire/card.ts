import { hash } from 'node:crypto';
import { AgentCard, generateAgentCardSignature } from '@a2a-js/sdk';
import { VERSION } from '@belay/platform/this-package';
import { type CallableWorkflow, describeSkills, hasScope } from '@belay/runtime';
import { type Agent, type Exchange, OLD_VERSION } from '../exchange.ts';

const JSON_TYPE = 'application/json';

/** Each security scheme in its A2A 1.0 form and its 0.3 form. */
const SCHEMES = {
  bearer: [{ httpAuthSecurityScheme: { scheme: 'Bearer' } }, { type: 'http', scheme: 'Bearer' }],
  handoff: [
    { apiKeySecurityScheme: { location: 'header', name: 'X-Handoff-Token' } },
    { type: 'apiKey', in: 'header', name: 'X-Handoff-Token' },
  ],
} as const;

function describe(url: string, callables: readonly CallableWorkflow[]) {
  const skills = [
    ...describeSkills().map((skill) => ({ ...skill, name: skill.id, tags: ['authoring'] })),
    ...callables.map(({ toolName, name, description, inputSchema }) => ({
      id: toolName,
      name,
      description: description ?? `Runs the workflow ${JSON.stringify(name)}.`,
      tags: ['workflow'],
      inputSchema,
    })),
  ];
  return {
    name: 'Belay',
    description: 'Writes, checks, publishes and durably runs workflows. Pick a skill with a data part {skill, input}.',
    version: VERSION,
    supportedInterfaces: ['1.0', OLD_VERSION].flatMap((protocolVersion) => [
      { url: `${url}/a2a`, protocolBinding: 'JSONRPC', protocolVersion },
      { url: `${url}/a2a/rest`, protocolBinding: 'HTTP+JSON', protocolVersion },
    ]),
    capabilities: {
      streaming: true,
      pushNotifications: true,
      extendedAgentCard: true,
      extensions: [
        { uri: 'urn:belay:a2a:deduplicates-messages', description: 'A repeated message id gives the same task.' },
        {
          uri: 'urn:belay:a2a:input-schemas',
          description: "The JSON Schema of each skill's input, by the skill's id.",
          params: Object.fromEntries(skills.map(({ id, inputSchema }) => [id, inputSchema])),
        },
      ],
    },
    securitySchemes: { bearer: SCHEMES.bearer[0], handoff: SCHEMES.handoff[0] },
    securityRequirements: Object.keys(SCHEMES).map((name) => ({ schemes: { [name]: { list: [] } } })),
    defaultInputModes: [JSON_TYPE, 'text/plain'],
    defaultOutputModes: [JSON_TYPE, 'text/plain'],
    skills: skills.map(({ id, name, description, tags }) => ({ id, name, description, tags })),
  };
}

/**
 * The card gets two signatures. The first follows the specification, and covers the card as it is sent. The second
 * covers the card without its security schemes, because the SDK drops those before it verifies a parsed card.
 */
async function signed({ keyRing, publicUrl }: Agent, callables: readonly CallableWorkflow[]) {
  const { kid, alg, privateKey } = await keyRing.current();
  const sign = generateAgentCardSignature(privateKey, {
    alg,
    kid,
    typ: 'JOSE',
    jku: `${publicUrl.get()}/.well-known/jwks.json`,
  });
  const card = describe(publicUrl.get(), callables);
  const parsed = AgentCard.fromJSON(card);
  const asSent: AgentCard = JSON.parse(JSON.stringify(card));
  const forms = await Promise.all([sign(asSent), sign(parsed)]);
  return { ...card, signatures: forms.flatMap(({ signatures }) => signatures) };
}

export function plainCard(url: string): AgentCard {
  return AgentCard.fromJSON(describe(url, []));
}

type SignedCard = Pick<AgentCard, 'signatures'> & Record<string, unknown>;

/** A client that names no version may speak 0.3 or 1.0, so it gets a card with the fields of both. */
export async function publicCard(agent: Agent, version: string): Promise<SignedCard> {
  const card = await signed(agent, []);
  return version === OLD_VERSION ? withOldFields(card) : card;
}

function withOldFields(card: Awaited<ReturnType<typeof signed>>): SignedCard {
  const interfaces = card.supportedInterfaces
    .filter(({ protocolVersion }) => protocolVersion === OLD_VERSION)
    .map(({ url, protocolBinding }) => ({ url, transport: protocolBinding }));
  return {
    ...card,
    protocolVersion: '0.3.0',
    url: interfaces[0]?.url,
    preferredTransport: interfaces[0]?.transport,
    additionalInterfaces: interfaces,
    supportsAuthenticatedExtendedCard: true,
    securitySchemes: Object.fromEntries(
      Object.entries(SCHEMES).map(([name, [now, old]]) => [name, { ...now, ...old }]),
    ),
    security: Object.keys(SCHEMES).map((name) => ({ [name]: [] })),
  };
}

/**
 * The card's ETag, which is the same on every replica. It covers which key signed and not the signature, since a P-256
 * key signs differently each time. That makes it a weak tag.
 */
export function tagOf({ signatures, ...card }: SignedCard): string {
  return `"${hash('sha256', JSON.stringify([card, signatures.map((signature) => signature.protected)]), 'base64url')}"`;
}

export async function extendedCard(exchange: Exchange): Promise<AgentCard> {
  return AgentCard.fromJSON(await signedWithWorkflows(exchange));
}

/** For HTTP+JSON of 0.3, where the SDK's router would write a ProtoJSON card that the Python SDK cannot read. */
export async function oldExtendedCard(exchange: Exchange): Promise<SignedCard> {
  return withOldFields(await signedWithWorkflows(exchange));
}

/** Listing workflows takes the `read` scope, here as everywhere. */
async function signedWithWorkflows({ agent, caller: { principal } }: Exchange) {
  return signed(agent, hasScope(principal, 'read') ? await agent.callables.all(principal) : []);
}
