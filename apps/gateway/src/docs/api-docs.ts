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
  description: 'Needs the read scope, in the default namespace.',
  tags: ['Health'],
  security: [{ bearer: [] }],
  parameters: [],
  responses: { 200: { description: 'The metrics.', content: { 'text/plain': { schema: { type: 'string' } } } } },
};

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
    return withProblemType({ ...document, paths: { ...document.paths, '/metrics': { get: METRICS } } });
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
