import { randomUUID } from 'node:crypto';
import { Problems, Public, problemSchema } from '@belay/platform';
import {
  admits,
  ItemStore,
  Logger,
  namespaceSchema,
  principalOf,
  viewItem,
  WorkItems,
  waitAtMost,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { MessageStore } from '@belay/store';
import { BelayError, messageOf, parseJson } from '@belay/workflow-model';
import { Controller, HttpCode, type OnModuleDestroy, Post, Req } from '@nestjs/common';
import { ApiOperation, ApiResponse } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { isCertificateCheck, readBody } from '../hooks/read-body.ts';
import { headerOf, verifyRequest } from '../hooks/signatures.ts';
import { decisionOf } from './answer-form.ts';
import { refusalOf } from './standing.ts';

/** Slack shows an error unless it has a reply within 3 seconds. A slower answer goes on after the reply. */
const REPLY_WITHIN_MS = 2000;

const buttonSchema = z.object({ notice: z.string(), namespace: namespaceSchema, id: z.uuid(), version: z.string() });

/** The payload's `response_url` is never used, so that no request can tell Belay where to post. */
const clickSchema = z.object({
  type: z.literal('block_actions'),
  user: z.object({ id: z.string() }),
  channel: z.object({ id: z.string() }).optional(),
  actions: z.tuple([
    z.object({
      action_id: z.enum(['approve', 'reject', 'retry', 'fail']),
      value: z.preprocess((text) => (typeof text === 'string' ? parseJson(text) : text), buttonSchema),
    }),
  ]),
});

type Click = z.infer<typeof clickSchema>;

@Controller('slack')
export class SlackActionsController implements OnModuleDestroy {
  readonly #underWay = new Set<Promise<void>>();

  constructor(
    private readonly settings: Settings,
    private readonly items: ItemStore,
    private readonly workItems: WorkItems,
    private readonly messages: MessageStore,
    private readonly problems: Problems,
    private readonly logger: Logger,
  ) {}

  @Post('actions')
  @Public()
  @HttpCode(200)
  @ApiOperation({
    operationId: 'receiveSlackAction',
    summary: 'Take a click on a button of a Slack notice',
    description: "The Slack app's request URL for interactivity. Needs no key, but Slack's signature.",
  })
  @ApiResponse({ status: 200, description: 'Received. If the click is refused, Slack tells its user why.' })
  @ApiResponse({ status: 'default', description: 'A problem (RFC 9457).', standardSchema: problemSchema })
  async receive(@Req() request: FastifyRequest): Promise<void> {
    const body = request.rawBody ?? Buffer.alloc(0);
    if (isCertificateCheck(body)) return;
    const { payload, signers } = this.#verify(request, body);
    // The app may have other buttons and shortcuts, which are not Belay's to answer.
    const click = clickSchema.safeParse(payload).data;
    if (!click) return;
    const { notice: name, namespace } = click.actions[0].value;
    const notice = this.settings.notices.get(name);
    if (notice?.type !== 'slack' || !signers.includes(notice.signingSecret ?? '') || !admits(notice, namespace))
      throw new BelayError(
        'forbidden',
        "The button is not from a notice of this Slack app, for the button's namespace.",
      );
    const handling: Promise<void> = this.#handle(click, click.channel?.id ?? notice.channel)
      .catch((error) => this.logger.warn({ notice: name, reason: messageOf(error) }, 'A click in Slack got no reply'))
      .finally(() => this.#underWay.delete(handling));
    this.#underWay.add(handling);
    await waitAtMost(REPLY_WITHIN_MS, handling);
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.#underWay);
  }

  #verify({ headers: given }: FastifyRequest, body: Buffer) {
    const secrets = [...this.settings.notices.values()].flatMap(
      (notice) => (notice.type === 'slack' && notice.signingSecret) || [],
    );
    if (secrets.length === 0) throw new BelayError('not_found', 'The settings have no notice of the type slack.');
    // Only Slack's own headers are passed on, so no scheme without a timestamp can stand in for Slack's.
    const names = ['x-slack-signature', 'x-slack-request-timestamp'];
    const headers = Object.fromEntries(names.map((name) => [name, headerOf({ headers: given, body }, name)]));
    if (!headers['x-slack-signature']) throw new BelayError('bad_signature', 'The request has no X-Slack-Signature.');
    const { signature, signers } = verifyRequest({ headers, body }, secrets, Date.now());
    return { signers, payload: readBody({ headers, body, converted: body }, signature.scheme) };
  }

  /** A scheduler sends the private reply, so a gateway needs neither Slack's token nor a way to reach it. */
  async #handle(click: Click, channel: string): Promise<void> {
    const text = await this.#answer(click).catch(
      (error) => `Your answer was not taken. ${this.problems.describe(error).detail}`,
    );
    if (text === undefined) return;
    const { notice, namespace } = click.actions[0].value;
    const body = JSON.stringify({ channel, user: click.user.id, text });
    await this.messages.add({ queue: { notice, namespace, topic: 'replies', recipient: '' }, key: randomUUID(), body });
  }

  /** Gives the reason if the click is refused. */
  async #answer({ user, actions: [{ action_id: button, value }] }: Click): Promise<string | undefined> {
    const person = [...this.settings.people.values()].find(({ slack }) => slack === user.id);
    if (!person) return `You may not answer this: your Slack id, ${user.id}, is not among Belay's people.`;
    const principal = principalOf(person, 'slack', value.namespace);
    if (!principal) return `You may not answer this: ${person.name} is not in the namespace ${value.namespace}.`;
    const stored = await this.items.read(value.namespace, value.id);
    if (!stored || stored.kind === 'input') return 'This work item no longer exists.';
    const item = viewItem(stored);
    const refusal = refusalOf(principal, item, value.version, button);
    if (!refusal) await this.workItems.complete(principal, item.id, decisionOf(item, button));
    return refusal?.text;
  }
}
