import { Readable } from 'node:stream';
import { OpenRequests } from '@belay/platform';
import { type AuditFilter, AuditLog, auditEntrySchema, type Principal } from '@belay/runtime';
import { Controller, Get, Query, Res } from '@nestjs/common';
import { ApiProduces } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { Operation } from '../http/operation.ts';
import { pageById, sendPage } from '../http/paging.ts';
import { columnText } from '../http/validation.ts';
import { moment } from '../runs/run-requests.ts';

const JSON_LINES = 'application/x-ndjson';
const EXPORTED_AT_ONCE = 1000;

const filterQuery = z.object({
  actor: columnText.optional(),
  action: columnText.optional().describe('Such as work_item.answered.'),
  target: columnText.optional().describe('The id of a work item, run, key or workflow.'),
  run_id: z.uuid().optional().describe('All that was done to this run, its calls and its work items.'),
  created_after: moment.optional(),
  created_before: moment.optional(),
  since: moment.optional().describe('The same as created_after.'),
  until: moment.optional().describe('The same as created_before.'),
});
const listQuery = pageById.extend(filterQuery.shape);

function filterOf(query: z.infer<typeof filterQuery>): AuditFilter {
  const { actor, action, target, run_id: runId } = query;
  const [createdAfter, createdBefore] = [query.created_after ?? query.since, query.created_before ?? query.until].map(
    (text) => (text ? new Date(text) : undefined),
  );
  return { actor, action, target, runId, createdAfter, createdBefore };
}

@Controller('audit')
export class AuditController {
  constructor(
    private readonly log: AuditLog,
    private readonly open: OpenRequests,
  ) {}

  @Get()
  @Operation({
    id: 'listAuditEntries',
    summary: 'List the audit log, newest first',
    headers: ['Link'],
    scopes: ['admin'],
    reply: z.array(auditEntrySchema),
  })
  async list(
    @Caller() caller: Principal,
    @Query({ schema: listQuery }) { limit, after, ...query }: z.infer<typeof listQuery>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return sendPage(reply, await this.log.list(caller, { ...filterOf(query), limit, after }));
  }

  /** Reads no faster than the client does. A fault breaks the connection, so that a part never passes for the whole. */
  @Get('export')
  @Operation({
    id: 'exportAuditEntries',
    summary: 'Export the audit log as JSON lines, newest first',
    scopes: ['admin'],
    reply: auditEntrySchema,
  })
  @ApiProduces(JSON_LINES)
  async export(
    @Caller() caller: Principal,
    @Query({ schema: filterQuery }) query: z.infer<typeof filterQuery>,
    @Res() reply: FastifyReply,
  ) {
    const signal = this.open.stream(caller, reply.raw);
    const read = (after?: string) => this.log.list(caller, { ...filterOf(query), limit: EXPORTED_AT_ONCE, after });
    let page = await read();
    async function* lines() {
      for (;;) {
        yield page.items.map((entry) => `${JSON.stringify(entry)}\n`).join('');
        if (page.next === null) return;
        page = await read(page.next);
      }
    }
    signal.throwIfAborted();
    signal.addEventListener('abort', () => reply.raw.destroy());
    await reply
      .type(JSON_LINES)
      .header('content-disposition', 'attachment; filename="audit.jsonl"')
      .send(Readable.from(lines(), { objectMode: false }));
  }
}
