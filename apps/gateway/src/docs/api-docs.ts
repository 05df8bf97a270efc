import { readFileSync } from 'node:fs';
import { settingsJsonSchema } from '@belay/platform';
import { graphJsonSchema, stepsJsonSchema } from '@belay/workflow-model';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { DocumentBuilder, SwaggerModule } from '@nestjs/swagger';

const EDITOR_SCHEMAS = { graph: graphJsonSchema, steps: stepsJsonSchema, settings: settingsJsonSchema };

/** `/docs`: OpenAPI and the editors' JSON Schemas, from the schemas that validate. Each is built when first asked for. */
export function mountDocs(server: NestFastifyApplication): void {
  const openApi = () => {
    const { version }: { version: string } = JSON.parse(
      readFileSync(new URL('../../../../package.json', import.meta.url), 'utf8'),
    );
    const description = 'Runs can also be launched and watched over the WebSocket /ws/execute/{session_id}.';
    const head = new DocumentBuilder().setTitle('Belay').setDescription(description).setVersion(version);
    return SwaggerModule.createDocument(server, head.addBearerAuth({ type: 'http', bearerFormat: 'API key' }).build());
  };
  SwaggerModule.setup('docs', server, openApi, {
    jsonDocumentUrl: 'docs/openapi.json',
    raw: ['json'],
    customSiteTitle: 'Belay API',
    customCss: '.topbar { display: none }',
    // By default the page has an outside service check the document.
    swaggerOptions: { validatorUrl: null },
  });
  for (const [name, build] of Object.entries(EDITOR_SCHEMAS)) {
    server.getHttpAdapter().getInstance().get(`/docs/schemas/${name}.json`, build);
  }
}
