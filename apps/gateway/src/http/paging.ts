import type { Page } from '@belay/runtime';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';

const limit = z.coerce.number().int().min(1).max(1000).default(100);
const AFTER = 'Where the page before ended. The Link header has it filled in.';

/** Text that a query may compare with a column, which cannot hold NUL or a lone surrogate. */
export const columnText = z.string().regex(/^[^\0\p{Cs}]*$/u, 'must not hold NUL');

export const pageById = z.object({ limit, after: z.uuid().optional().describe(AFTER) });
export const pageByName = z.object({ limit, after: columnText.optional().describe(AFTER) });
export const pageByNumber = z.object({
  limit,
  after: z.coerce.number().int().min(0).max(1e9).default(0).describe(AFTER),
});

/** The page's items, with a `Link` header that leads to the next. */
export function sendPage<Item>(reply: FastifyReply, page: Page<Item>): Item[] {
  if (page.next !== null) {
    const url = new URL(reply.request.url, 'http://belay');
    url.searchParams.set('after', page.next);
    reply.header('link', `<${url.pathname}${url.search}>; rel="next"`);
  }
  return page.items;
}
