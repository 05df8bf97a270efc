import { BelayError, renderGuideMarkdown } from '@belay/workflow-model';
import type { Server } from '@modelcontextprotocol/server';
import { orProtocolError } from '../calls/results.ts';
import type { Connection } from '../transport/connection.ts';
import { nextCursorOf, workflowsPage } from './paging.ts';

const REQUEST = { name: 'request', description: 'What you want done with the help of the guide.', required: false };

/** Each guide is a prompt, under its id. */
export function servePrompts(server: Server, connection: Connection): void {
  const { registry, principal, problems } = connection;
  server.setRequestHandler('prompts/list', ({ params }) =>
    orProtocolError(problems, async () => {
      const page = await workflowsPage(connection, params?.cursor);
      const prompts = page.items
        .filter(({ format }) => format === 'guide')
        .map(({ id, name, description }) => ({
          name: id,
          title: name,
          ...(description !== null && { description }),
          arguments: [REQUEST],
        }));
      return { prompts, ...nextCursorOf(page) };
    }),
  );
  server.setRequestHandler('prompts/get', ({ params }) =>
    orProtocolError(problems, async () => {
      const { guide, name } = await registry.readGuide(principal, params.name);
      if (!guide)
        throw new BelayError('not_found', `${JSON.stringify(params.name)} is not a guide, so it is no prompt.`);
      const texts = [renderGuideMarkdown(guide), params.arguments?.request ?? ''].filter((text) => text !== '');
      return {
        description: name,
        messages: texts.map((text) => ({ role: 'user', content: { type: 'text', text } }) as const),
      };
    }),
  );
}
