import { DEFAULT_NAMESPACE, NOTICE_EVENTS, namespaceSchema, POOL_NAME, SCOPES } from '@belay/runtime';
import {
  DEEPEST_DOCUMENT,
  DEFAULT_DOCUMENT_LIMITS,
  duration,
  gateSchema,
  headerFields,
  type JsonObject,
  modelChoice,
  named,
  parseDuration,
  positiveDuration,
  quantity,
  reconcileField,
  toJsonSchema,
} from '@belay/workflow-model';
import { z } from 'zod';
import { parseRate, parseSize } from './quantities.ts';
import { policySchema } from './read-policies.ts';
import { toolsetSchema } from './read-toolsets.ts';

/** A longer delay overflows Node's timers, which then fire at once. */
const LONGEST_TIMER_MS = 24 * 86_400_000;
const fitsTimer = z.refine<number>((ms) => ms <= LONGEST_TIMER_MS, 'must be at most 24 days');

const word = z.string().trim().min(1);
const count = z.int().min(1);
const size = quantity(parseSize, 'must be a size: bytes, or text such as "8 MiB"');
/**
 * An entry with no value is kept so that it can be reported. YAML reads `{ TOKEN:abc }`, with no space, as such an
 * entry.
 */
const entries = named(z.string().nullable());

/** How to reach a server, in belay.yaml and in imported files alike. */
export const connectionSchema = z.object({
  command: word.optional().describe('The program to start, for a server on standard input and output.'),
  args: z.array(z.string()).optional(),
  env: entries.optional(),
  cwd: word.optional().describe('Default: the folder of this file.'),
  url: word.optional().describe('The address of a server on HTTP.'),
  headers: entries.optional(),
});

const methodSchema = z.strictObject({
  requires_approval: gateSchema.optional(),
  repeatable: z.boolean().optional().describe('Whether making a call twice is harmless.'),
  idempotency_argument: word.optional().describe("An argument that Belay fills with the call's idempotency key."),
  reconcile: reconcileField,
});

const callLimits = {
  max_concurrent: z.int32().min(1).optional().describe('The most calls at once, across all workers.'),
  rate_limit: z
    .string()
    .transform((written, context) => {
      const rate = parseRate(written);
      if (!rate)
        context.addIssue({
          code: 'custom',
          message: 'must be calls per time of at most a day, such as 100/minute or 5/10s',
        });
      return rate ?? z.NEVER;
    })
    .optional()
    .describe('The most calls in any stretch of that length, across all workers, such as 100/minute.'),
};

export const toolSchema = methodSchema.extend({
  ...callLimits,
  asks_for_input: z.boolean().optional().describe('Whether it asks questions in the middle of a call.'),
});

const namespaces = z.array(word).default([DEFAULT_NAMESPACE]).describe('Who may call it. "*" is every namespace.');

const unsentStatuses = z
  .array(z.int().min(400).max(599))
  .optional()
  .describe('HTTP statuses that prove that a call was not forwarded, such as the 503 of HAProxy.');

const pool = word
  .regex(POOL_NAME, 'must be letters, digits, - and _')
  .optional()
  .describe('Only workers started with this --pool call it.');

export const oauthSchema = z.strictObject({
  per_user: z.boolean().optional().describe('Each caller gives their own consent, and has their own token.'),
  scopes: z.array(word).optional().describe('Default: those that the server asks for.'),
  grant: z
    .enum(['authorization_code', 'client_credentials'])
    .optional()
    .describe("client_credentials needs no person's consent. Default: authorization_code."),
  client_id: word.optional().describe('Default: Belay registers itself with the provider.'),
  client_secret: word.optional(),
  token_url: word.optional().describe('In place of discovery.'),
  authorization_url: word.optional().describe('In place of discovery, with token_url.'),
  resource: z
    .union([z.literal(false), word])
    .optional()
    .describe(
      "What the provider calls the server (RFC 8707), or false if it takes no such name. Default: the server's.",
    ),
});

const oauth = z
  .union([z.boolean(), oauthSchema])
  .optional()
  .describe("Calls it with OAuth tokens. true discovers the provider, and asks for a person's consent.");

export const serverSchema = z.strictObject({
  ...connectionSchema.shape,
  transport: z.enum(['stdio', 'http', 'sse']).optional(),
  oauth,
  trust_annotations: z
    .boolean()
    .optional()
    .describe('Whether read-only and idempotent tools are repeatable. Default: true, but only read-only if imported.'),
  unsent_statuses: unsentStatuses,
  namespaces,
  connection: z
    .enum(['shared', 'per_run'])
    .default('shared')
    .describe('per_run gives each run a connection of its own, for a server that keeps state between calls.'),
  pool,
  ...callLimits,
  tools: named(toolSchema).default({}),
});

/** What only a method of an HTTP service takes. */
export const httpMethodSchema = z.strictObject({
  request: word.optional().describe('A verb and a path, such as "GET /orders/{id}". Default: POST /{method}.'),
  body: z.enum(['json', 'form']).optional().describe('How the body is written. Default: json.'),
  response: z.enum(['body', 'full']).optional().describe('full gives {status, headers, body}.'),
  description: word.optional().describe('What agents are told of it.'),
  ...callLimits,
});

export const serviceSchema = z.strictObject({
  mcp_server: word.optional().describe('The server whose tools are the methods.'),
  url: word.optional().describe('The address of an HTTP service, to which the paths of its methods are added.'),
  openapi: word
    .optional()
    .describe('An OpenAPI 3.0 or 3.1 file. Each operation is a method, named by its operationId.'),
  headers: entries.optional(),
  oauth,
  module: word.optional().describe('The file whose exported functions are the methods.'),
  unsent_statuses: unsentStatuses,
  namespaces,
  pool,
  ...callLimits,
  methods: named(methodSchema.extend(httpMethodSchema.shape)).default({}),
});

export const agentSchema = z.strictObject({
  url: word.describe("The agent's public address, under which its card is found."),
  expose: z
    .union([z.boolean(), z.strictObject({ roles: z.array(word).min(1) })], {
      error: 'must be true, false, or a mapping such as { roles: [support] }',
    })
    .optional()
    .describe('Serves it at /a2a/agents/NAME to keys with the run scope: all, or those with one of the roles.'),
  headers: entries.optional(),
  oauth,
  repeatable: z
    .boolean()
    .optional()
    .describe('Whether sending it one message twice is harmless. Default: as its card says.'),
  reconcile: reconcileField,
  requires_approval: gateSchema.optional(),
  unsent_statuses: unsentStatuses,
  namespaces,
});

export const providerSchema = z.strictObject({
  type: z.enum(['openai', 'anthropic', 'google', 'openai-compatible', 'zai']).optional(),
  base_url: word.optional().describe('The address of its API, such as http://localhost:8080/v1.'),
  api_key: z.string().optional(),
  headers: entries.optional().describe("Sent with every request, such as Azure's api-key."),
  query: entries.optional().describe("Added to the address of every request, such as Azure's api-version."),
  api: z
    .enum(['responses', 'chat'])
    .optional()
    .describe("For the type openai. Default: responses at OpenAI's own address, and chat at any other."),
});

const price = z.number().min(0).max(1_000_000);

const modelInfoSchema = z.strictObject({
  context_window: z.int().min(1).optional().describe('How many tokens fit in one request and its answer.'),
  price: z
    .strictObject({
      input: price,
      cached_input: price.optional().describe('For input that is read from a cache. Default: as input.'),
      cache_write: price.optional().describe('For input that is written to a cache. Default: as input.'),
      output: price,
    })
    .optional()
    .describe('For a million tokens, in any one currency.'),
  images: z.boolean().optional().describe('False for a model that takes no images.'),
});

export const modelsSchema = z.strictObject({
  default: modelChoice
    .optional()
    .describe('provider/model, an alias, a well-known name such as gpt-4o, or a list to fall back on.'),
  moderation: word.default('openai').describe('The provider that answers /moderations.'),
  aliases: named(modelChoice).default({}),
  info: named(modelInfoSchema).default({}).describe('What is known of each model, by provider/model or an alias.'),
  providers: named(providerSchema).default({}).describe('Adds providers, or changes the built-in ones.'),
});

export const issuerSchema = z.strictObject({
  issuer: word.describe('The public URL of an installation that may hand work to this one.'),
  scopes: z
    .array(z.enum(SCOPES).exclude(['metrics']))
    .min(1)
    .default(['run'])
    .describe('What its handoffs may do.'),
  jwks_url: word.optional().describe('Default: {issuer}/.well-known/jwks.json.'),
  namespace: namespaceSchema.default(DEFAULT_NAMESPACE).describe('Where its tasks run.'),
});

export const oidcSchema = z.strictObject({
  issuer: word.describe('Exactly as tokens give it in `iss`.'),
  audience: z.array(word).min(1).describe('What `aud` must hold. Of several, any one.'),
  jwks_url: word.optional().describe("Default: the one in the issuer's discovery document."),
  name_claim: word.default('sub').describe('Its value, after "oidc:", is the name of the caller.'),
  roles_claim: word.default('roles').describe('Its values, each after "oidc-role:", are the roles of the caller.'),
  scopes_claim: word.optional().describe("The one claim that holds the caller's scopes. Default: `scope` and `scp`."),
  scope_prefix: word
    .regex(/^[!#-[\]-~]*$/, 'must be ASCII with no space, double quote or backslash, as an OAuth scope is')
    .refine((prefix) => !prefix.includes('${'), 'cannot hold a variable')
    .optional()
    .describe('What the issuer writes before each scope, such as "belay:". Values without it do not count.'),
  namespace: namespaceSchema.optional().describe('The namespace of every token. Default: default.'),
  namespace_claim: word.optional().describe("In place of `namespace`: the claim that names each token's."),
});

const namespaceList = z.array(z.union([namespaceSchema, z.literal('*')])).default([DEFAULT_NAMESPACE]);

export const noticeSchema = z.strictObject({
  type: z.enum(['webhook', 'email', 'slack']).default('webhook'),
  url: word.optional().describe('For a webhook: where each notice is posted.'),
  secret: word
    .optional()
    .describe('For a webhook: signs each notice as Standard Webhooks say. It is whsec_ and base64, or other text.'),
  smtp: word.optional().describe('For email: the server, as smtp://USER:PASSWORD@HOST:PORT or smtps://...'),
  from: word.optional().describe('For email: the sender, as an address or as Name <address>.'),
  to: z.array(word).optional().describe("For email: who is told of failed runs. People's names, roles or addresses."),
  link_expiry: positiveDuration.optional().describe('For email: how long a link works. Default: 7 days.'),
  token: word.optional().describe("For Slack: the app's bot token, with the scope chat:write."),
  signing_secret: word.optional().describe("For Slack: the app's signing secret."),
  channel: word.optional().describe("For Slack: the channel's id."),
  api_url: word.optional().describe("For Slack: its API's address. Default: https://slack.com/api."),
  events: z.array(z.enum(NOTICE_EVENTS)).min(1).optional().describe('Default: all.'),
  namespaces: namespaceList.describe('Whose events it tells of. "*" is every namespace.'),
});

export const personSchema = z.strictObject({
  email: word.optional().describe('Where their links are mailed.'),
  slack: word.optional().describe('Their Slack member id, such as U012AB3CD.'),
  roles: z.array(word).default([]),
  namespaces: namespaceList.describe('Whose work items they may answer. "*" is every namespace.'),
});

/**
 * Retention needs an unambiguous unit. Elsewhere a bare number is seconds and `m` is minutes, so someone who meant days
 * or months would lose nearly every run.
 */
const retentionSchema = z
  .string()
  .refine((written) => Number.isNaN(Number(written)), 'must have a unit, as in "30 days"')
  .refine((written) => !/^[\d.\s]+m\s*$/i.test(written), 'must say "minutes", or give months as days, as in "180 days"')
  .transform((written, context) => {
    const ms = parseDuration(written) ?? 0;
    if (ms < 1000 || ms > 36_500 * 86_400_000)
      context.addIssue({ code: 'custom', message: 'must be a duration of 1 second to 36500 days, such as "30 days"' });
    return ms;
  });

const variableName = word.regex(/^[A-Za-z_]\w*$/, 'must be the name of an environment variable');
const variableNames = z.array(variableName).default([]);

const webhookSecretSchema = z.union([
  variableName.describe('For the default namespace.'),
  z.strictObject({ variable: variableName, namespaces: namespaceList.describe('"*" is every namespace.') }),
]);

const allowSchema = z
  .strictObject({
    hosts: z.array(word.regex(/^[^\s/@]+$/, 'must be a host, with or without a port, and not a URL')).default([]),
    env: variableNames,
    webhook_secrets: z.array(webhookSecretSchema).default([]),
  })
  .refine(
    ({ env, webhook_secrets: secrets }) =>
      !secrets.some((entry) => env.includes(typeof entry === 'string' ? entry : entry.variable)),
    {
      path: ['env'],
      message: 'must not name a variable of webhook_secrets, since any submitted workflow could then read it',
    },
  );

const limitsSchema = z.strictObject({
  document_size: size.prefault(DEFAULT_DOCUMENT_LIMITS.bytes),
  document_nodes: count.default(DEFAULT_DOCUMENT_LIMITS.nodes),
  document_values: count.default(DEFAULT_DOCUMENT_LIMITS.values),
  document_nesting: count.max(DEEPEST_DOCUMENT).default(DEFAULT_DOCUMENT_LIMITS.nesting),
  alias_expansion: z.int().min(0).default(DEFAULT_DOCUMENT_LIMITS.aliasExpansion),
  input_size: size.prefault('4 MiB'),
  result_size: size.prefault('16 MiB'),
  activations: count.default(200_000),
  run_size: size.prefault('256 MiB'),
  child_depth: z.int().min(0).default(16),
  call_timeout: positiveDuration.check(fitsTimer).prefault('10 minutes'),
  agent_turns: count.default(10),
  tool_result_for_model: size.prefault('64 KiB'),
  requests_per_second: count.default(2000),
  streams_per_key: count.default(1000),
  request_memory: size.prefault('192 MiB'),
  recoveries: z.int().min(0).default(8),
  stored_events: z.int().min(1).max(1_000_000_000).default(100_000),
  stored_events_size: size.prefault('1 GiB'),
});

const workerSchema = z.strictObject({
  max_runs: count.default(1000).describe('The most runs of one namespace. A ninth more are kept for the others.'),
  max_calls_per_server: count.default(1000).describe('The most calls at once to one server, service or agent.'),
  memory: size.prefault('128 MiB').describe('For the values of large runs. Past it, such runs wait in the database.'),
  max_connected_runs: count.default(100),
  lease: positiveDuration.check(fitsTimer).prefault('6 seconds'),
  drain: duration.check(fitsTimer).prefault('30 seconds'),
  cancel_grace: duration.check(fitsTimer).prefault('10 seconds'),
});

export const settingsSchema = z.strictObject({
  ...headerFields,
  workflows: z.array(word).default([]).describe('Workflow files, or folders of them, to publish.'),
  workspace: word.default('./workspace').describe('The folder that file_tools and file_search work in.'),
  import: z.array(word).default([]).describe('The MCP server files of desktop assistants and editors.'),
  mcp_servers: named(serverSchema).default({}),
  services: named(serviceSchema).default({}).describe('What `service` and `method` mean in a workflow.'),
  models: modelsSchema.prefault({}),
  a2a_agents: named(agentSchema).default({}).describe('The A2A agents that workflows may call and hand work to.'),
  guides: z
    .strictObject({
      judge: z
        .enum(['human', 'model'])
        .default('human')
        .describe("Who answers a guide's judgements. A model never answers an approval."),
    })
    .prefault({}),
  a2a: z.strictObject({ trusted_issuers: z.array(issuerSchema).default([]) }).prefault({}),
  auth: z.strictObject({ oidc: oidcSchema.optional().describe('Whose access tokens serve as keys.') }).prefault({}),
  allow: allowSchema.prefault({}).describe('What submitted workflows and push URLs may reach.'),
  secrets: variableNames.describe('Variables whose values are masked, whatever their names and lengths.'),
  not_secrets: variableNames.describe(
    'Variables whose values are not masked, though they are long or named like secrets.',
  ),
  toolsets: named(toolsetSchema).default({}).describe('Sets of tools that are served at /mcp/toolsets/NAME.'),
  policies: z.array(policySchema).default([]).describe('Rules that deny calls, or hold them for an approval.'),
  people: named(personSchema).default({}).describe('Who may answer work items from mail or Slack, with no key.'),
  notices: named(noticeSchema).default({}).describe('Who is told of new work items and failed runs.'),
  retention: retentionSchema.optional().describe('How long a run is kept after its end. Default: for ever.'),
  audit_retention: retentionSchema
    .optional()
    .describe('How long an entry of the audit log is kept. Default: for ever.'),
  database: z
    .strictObject({
      lossless_failover: z
        .boolean()
        .default(false)
        .describe('Replication is synchronous, so a failover loses no commit and starts no quarantine.'),
    })
    .prefault({}),
  limits: limitsSchema.prefault({}),
  worker: workerSchema.prefault({}),
});

export function settingsJsonSchema(): JsonObject {
  return toJsonSchema(settingsSchema, 'Belay settings');
}
