import { Problems, Public } from '@belay/platform';
import {
  describeEnd,
  ItemStore,
  isApprovedBy,
  mayAnswer,
  originOf,
  type Principal,
  principalOf,
  RunStore,
  viewItem,
  type WorkItem,
  WorkItems,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { AnswerLinkStore } from '@belay/store';
import { Controller, Get, Param, Post, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { answerFormOf } from './answer-form.ts';
import { type AnswerPage, PAGE_HEADERS, renderPage } from './answer-page.ts';
import { type Refusal, refusalOf } from './standing.ts';

const UNKNOWN = plainPage(
  404,
  'This link is not known',
  'Check that all of it was copied. If so, it is too old, or its run has been removed.',
);
const EXPIRED = plainPage(
  410,
  'This link has expired',
  'Use the link in a newer mail, or ask someone who has a key to answer in the console.',
);
const WITHDRAWN = plainPage(
  403,
  'This link no longer works',
  'The person or the address that it was sent to may no longer answer here.',
);

const TITLES: Readonly<Record<Refusal['reason'], string>> = {
  closed: 'Already closed',
  edited: 'This link is out of date',
  approved: 'Already approved',
  forbidden: 'You may not answer this',
};

/** A link that is good, and what it leads to now. */
interface Opened {
  readonly principal: Principal;
  readonly item: WorkItem;
  readonly refusal: Refusal | undefined;
}

/** Serves mailed links. These are pages for people, and so are not in the OpenAPI document. */
@Controller('answer')
@ApiExcludeController()
export class AnswerLinksController {
  constructor(
    private readonly settings: Settings,
    private readonly links: AnswerLinkStore,
    private readonly items: ItemStore,
    private readonly runs: RunStore,
    private readonly workItems: WorkItems,
    private readonly problems: Problems,
  ) {}

  /** It only reads, since mail scanners open links. */
  @Get(':token')
  @Public()
  show(@Param('token') token: string, @Res() reply: FastifyReply) {
    return this.#reply(reply, this.#show(token));
  }

  @Post(':token')
  @Public()
  answer(@Param('token') token: string, @Req() { body }: FastifyRequest, @Res() reply: FastifyReply) {
    return this.#reply(reply, this.#answer(token, new URLSearchParams(Buffer.isBuffer(body) ? body.toString() : '')));
  }

  async #reply(reply: FastifyReply, making: Promise<AnswerPage>): Promise<void> {
    const page = await making.catch((error) => {
      const { status } = this.problems.describe(error);
      return plainPage(
        status,
        'Belay cannot do this just now',
        'Open the link again in a moment, to see how things stand.',
      );
    });
    void reply.status(page.status).headers(PAGE_HEADERS).send(renderPage(page));
  }

  async #show(token: string): Promise<AnswerPage> {
    const opened = await this.#open(token);
    if ('status' in opened) return opened;
    if (opened.refusal) return this.#refuse(opened, opened.refusal, 200);
    return { status: 200, shown: await this.#shown(opened), typed: new URLSearchParams() };
  }

  async #answer(token: string, typed: URLSearchParams): Promise<AnswerPage> {
    const opened = await this.#open(token, typed.get('decision'));
    if ('status' in opened) return opened;
    if (opened.refusal) return this.#refuse(opened, opened.refusal, 409);
    const { principal } = opened;
    try {
      await this.workItems.complete(principal, opened.item.id, answerFormOf(opened.item).read(typed));
    } catch (error) {
      const { status, detail } = this.problems.describe(error);
      // Another answer, an edit or a cancellation may have come first.
      const now = await this.#open(token, typed.get('decision'));
      if ('status' in now) return now;
      if (now.refusal) return this.#refuse(now, now.refusal, 409);
      return {
        status,
        outcome: { title: 'Your answer was not taken', text: detail },
        shown: await this.#shown(now),
        typed,
      };
    }
    const item = await this.workItems.get(principal, opened.item.id);
    const text = item.status === 'open' ? 'Your approval counts. This still needs someone else.' : describeEnd(item);
    return {
      status: 200,
      outcome: { title: 'Your answer was recorded', text },
      shown: await this.#shown({ ...opened, item }),
    };
  }

  /** The person is looked up each time, so a link is worth no more than the settings allow now. */
  async #open(token: string, button?: string | null): Promise<Opened | AnswerPage> {
    const link = await this.links.find(token);
    if (!link) return UNKNOWN;
    if (link.isExpired) return EXPIRED;
    const person = this.settings.people.get(link.person);
    const principal = person?.email === link.address && principalOf(person, 'mail', link.namespace);
    if (!principal) return WITHDRAWN;
    const stored = await this.items.read(link.namespace, link.itemId);
    if (!stored) return UNKNOWN;
    const item = viewItem(stored);
    return { principal, item, refusal: refusalOf(principal, item, link.version, button) };
  }

  async #refuse(opened: Opened, { reason, text }: Refusal, status: number): Promise<AnswerPage> {
    const { principal, item } = opened;
    if (reason === 'forbidden' || reason === 'edited')
      return plainPage(reason === 'edited' ? 409 : 403, TITLES[reason], text);
    const maySee = isApprovedBy(item, principal.name) || mayAnswer(principal, item);
    return {
      ...plainPage(status, TITLES[reason], text),
      ...(maySee && { shown: await this.#shown(opened) }),
      ...(reason === 'approved' && { typed: new URLSearchParams() }),
    };
  }

  async #shown({ principal: { name, namespace }, item }: Opened) {
    return { item, person: name, ...(await originOf(this.runs, namespace, item)) };
  }
}

function plainPage(status: number, title: string, text: string): AnswerPage {
  return { status, outcome: { title, text } };
}
