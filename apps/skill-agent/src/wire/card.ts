import { hash } from 'node:crypto';
import { AgentCard, generateAgentCardSignature } from '@a2a-js/sdk';
import { VERSION } from '@belay/platform/this-package';
import { type AgentProfile, type CallableWorkflow, describeSkills, hasScope } from '@belay/runtime';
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

/** Belay's own agent. */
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
  const profile = {
    name: 'Belay',
    description: 'Writes, checks, publishes and durably runs workflows. Pick a skill with a data part {skill, input}.',
    version: VERSION,
    defaultInputModes: [JSON_TYPE, 'text/plain'],
    defaultOutputModes: [JSON_TYPE, 'text/plain'],
    skills: skills.map(({ id, name, description, tags }) => ({ id, name, description, tags })),
  };
  const inputSchemas = Object.fromEntries(skills.map(({ id, inputSchema }) => [id, inputSchema]));
  return cardOf(profile, `${url}/a2a`, ['bearer', 'handoff'], inputSchemas);
}

function cardOf(profile: AgentProfile, url: string, schemes: readonly (keyof typeof SCHEMES)[], inputSchemas?: object) {
  return {
    ...profile,
    supportedInterfaces: ['1.0', OLD_VERSION].flatMap((protocolVersion) => [
      { url, protocolBinding: 'JSONRPC', protocolVersion },
      { url: `${url}/rest`, protocolBinding: 'HTTP+JSON', protocolVersion },
    ]),
    capabilities: {
      streaming: true,
      pushNotifications: true,
      extendedAgentCard: true,
      extensions: [
        { uri: 'urn:belay:a2a:deduplicates-messages', description: 'A repeated message id gives the same task.' },
        ...(inputSchemas
          ? [
              {
                uri: 'urn:belay:a2a:input-schemas',
                description: "The JSON Schema of each skill's input, by the skill's id.",
                params: inputSchemas,
              },
            ]
          : []),
      ],
    },
    securitySchemes: Object.fromEntries(schemes.map((name) => [name, SCHEMES[name][0]])),
    securityRequirements: schemes.map((name) => ({ schemes: { [name]: { list: [] } } })),
  };
}

/**
 * The card gets two signatures. The first follows the specification, and covers the card as it is sent. The second
 * covers the card without its security schemes, because the SDK drops those before it verifies a parsed card.
 */
async function signed({ keyRing, publicUrl }: Agent, card: ReturnType<typeof cardOf>) {
  const { kid, alg, privateKey } = await keyRing.current();
  const sign = generateAgentCardSignature(privateKey, {
    alg,
    kid,
    typ: 'JOSE',
    jku: `${publicUrl.get()}/.well-known/jwks.json`,
  });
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
  const card = await signed(agent, describe(agent.publicUrl.get(), []));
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
      Object.entries(SCHEMES)
        .filter(([name]) => name in card.securitySchemes)
        .map(([name, [now, old]]) => [name, { ...now, ...old }]),
    ),
    security: Object.keys(card.securitySchemes).map((name) => ({ [name]: [] })),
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
  return AgentCard.fromJSON(await signedForCaller(exchange));
}

/** For HTTP+JSON of 0.3, where the SDK's router would write a ProtoJSON card that the Python SDK cannot read. */
export async function oldExtendedCard(exchange: Exchange): Promise<SignedCard> {
  return withOldFields(await signedForCaller(exchange));
}

/** The card under an agent's own address, which only those who may use it are given. */
export function callersCard(exchange: Exchange): Promise<SignedCard> {
  return exchange.version === OLD_VERSION ? oldExtendedCard(exchange) : signedForCaller(exchange);
}

/** Belay's own card has a skill for each workflow, if the caller has the `read` scope. */
async function signedForCaller({ agent, caller: { principal, served } }: Exchange) {
  if (!served) {
    const callables = hasScope(principal, 'read') ? await agent.callables.all(principal) : [];
    return signed(agent, describe(agent.publicUrl.get(), callables));
  }
  const profile = await agent.served.profile(principal, served);
  const inputSchemas = served.kind === 'workflow' ? { [served.name]: served.workflow.inputSchema } : undefined;
  return signed(agent, cardOf(profile, agent.served.urlOf(served), ['bearer'], inputSchemas));
}
