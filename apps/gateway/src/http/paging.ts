import type { Page } from '@belay/runtime';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { columnText } from './validation.ts';

const limit = z.coerce.number().int().min(1).max(1000).default(100);
const AFTER = 'Where the page before ended. The Link header has it filled in.';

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

/** For a short list that is read whole. A client that gives no limit gets all of it. */
export const pageOfWhole = pageByNumber.extend({ limit: limit.unwrap().optional().describe('Default: all.') });

export type PageOfWhole = z.infer<typeof pageOfWhole>;

export function sendPart<Item>(reply: FastifyReply, all: readonly Item[], page: PageOfWhole): Item[] {
  const end = page.after + (page.limit ?? all.length);
  return sendPage(reply, { items: all.slice(page.after, end), next: end < all.length ? String(end) : null });
}
