import type { Page } from '@belay/runtime';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';

export const pageLimit = z.coerce.number().int().min(1).max(1000).default(100);

/** The page's items, with a `Link` header that leads to the next. */
export function sendPage<Item>(reply: FastifyReply, page: Page<Item>): Item[] {
  if (page.next !== null) {
    const url = new URL(reply.request.url, 'http://belay');
    url.searchParams.set('after', page.next);
    reply.header('link', `<${url.pathname}${url.search}>; rel="next"`);
  }
  return page.items;
}
