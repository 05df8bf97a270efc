import { testJsonSchema } from '@belay/cases';
import { VERSION } from '@belay/platform/this-package';
import { runUpdateSchema } from '@belay/runtime';
import { settingsJsonSchema } from '@belay/settings';
import { graphJsonSchema, guideJsonSchema, stepsJsonSchema } from '@belay/workflow-model';
import { lockJsonSchema } from '@belay/workflow-model/lock';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { z } from 'zod';
import { socketJsonSchemas } from '../executions/execution-socket.ts';

const EDITOR_SCHEMAS = {
  graph: graphJsonSchema,
  steps: stepsJsonSchema,
  guide: guideJsonSchema,
  settings: settingsJsonSchema,
  test: testJsonSchema,
  lock: lockJsonSchema,
};

/** `/metrics` is described by hand. It has no gateway controller, because workers and schedulers serve it too. */
const METRICS = {
  operationId: 'readMetrics',
  summary: "This process's metrics, for Prometheus",
  description: 'Needs the metrics or read scope, in the default namespace.',
  tags: ['Health'],
  security: [{ bearer: [] }],
  parameters: [],
  responses: {
    200: { description: 'The metrics.', content: { 'text/plain': { schema: { type: 'string' } } } },
    default: {
      description: 'A problem (RFC 9457).',
      content: { 'application/problem+json': { schema: { $ref: '#/components/schemas/Problem' } } },
    },
  },
};

const names = z.array(z.string());
const readiness = z.object({
  status: z.enum(['ok', 'degraded', 'failing', 'stopping']),
  checks: z.record(z.string(), z.enum(['ok', 'failing'])),
  reasons: names.optional(),
  alerts: names.optional(),
});

/** The same goes for these routes, which need no key. */
const PUBLIC_ROUTES = {
  '/healthz': publicRoute('alive', 'Tell whether the process is alive', z.object({ status: z.literal('ok') }), {
    200: 'It is alive.',
  }),
  '/readyz': publicRoute('ready', 'Tell whether the process can do its job', readiness, {
    200: 'It can.',
    503: 'A check is failing, or the process is stopping.',
  }),
  '/.well-known/jwks.json': publicRoute(
    'keys',
    'Get the public keys for handoff tokens and the agent card',
    z.object({ keys: z.array(z.looseObject({ kid: z.string(), kty: z.string() })) }),
    { 200: 'A JSON Web Key Set.' },
  ),
};

function publicRoute(operationId: string, summary: string, reply: z.ZodType, statuses: Record<number, string>) {
  const schema: object = z.toJSONSchema(reply, { target: 'openapi-3.0', io: 'input' });
  const content = { 'application/json': { schema } };
  const responses = Object.fromEntries(
    Object.entries(statuses).map(([status, description]) => [status, { description, content }]),
  );
  return { get: { operationId, summary, tags: ['Health'], parameters: [], responses } };
}

/**
 * Serves `/docs`: the OpenAPI document and the JSON Schemas for editors. Each is built on demand from the zod schemas
 * that validate requests and files.
 */
export function mountDocs(server: NestFastifyApplication): void {
  const openApi = () => {
    const description =
      'Runs can also be launched and watched over the WebSocket /ws/execute/{session_id}. /docs/websocket.json has the schemas of its messages.';
    const head = new DocumentBuilder().setTitle('Belay').setDescription(description).setVersion(VERSION);
    const config = head.addBearerAuth({ type: 'http', bearerFormat: 'API key' }).build();
    const document = SwaggerModule.createDocument(server, config, { operationIdFactory: (_, method) => method });
    // Nest marks every body as required, and a cancel needs none.
    const cancelBody = document.paths['/runs/{id}/cancel']?.post?.requestBody;
    if (cancelBody && 'content' in cancelBody) cancelBody.required = false;
    return withProblemType({
      ...document,
      paths: { ...document.paths, ...PUBLIC_ROUTES, '/metrics': { get: METRICS } },
    });
  };
  SwaggerModule.setup('docs', server, openApi, {
    jsonDocumentUrl: 'docs/openapi.json',
    raw: ['json'],
    customSiteTitle: 'Belay API',
    customCss: '.topbar { display: none }',
    // By default Swagger UI sends the document's address to an outside validator. This turns that off.
    swaggerOptions: { validatorUrl: null },
  });
  const routes = server.getHttpAdapter().getInstance();
  for (const [name, build] of Object.entries(EDITOR_SCHEMAS)) routes.get(`/docs/schemas/${name}.json`, build);
  routes.get('/docs/events.json', runUpdateJsonSchemas);
  routes.get('/docs/websocket.json', socketJsonSchemas);
}

/**
 * Marks error replies as `application/problem+json`. Nest cannot, since it gives all of a route's replies the same
 * media type.
 */
function withProblemType(document: OpenAPIObject): OpenAPIObject {
  for (const { get, post, put, delete: remove } of Object.values(document.paths)) {
    for (const problem of [get, post, put, remove].map((operation) => operation?.responses.default)) {
      if (!problem || !('content' in problem)) continue;
      const [media = {}] = Object.values(problem.content ?? {});
      problem.content = { 'application/problem+json': media };
    }
  }
  return document;
}

/** The JSON Schema of each kind of run update, by its `type`. */
function runUpdateJsonSchemas(): Record<string, object> {
  return Object.fromEntries(
    runUpdateSchema.options.map((schema) => [schema.shape.type.value, z.toJSONSchema(schema, { io: 'input' })]),
  );
}
