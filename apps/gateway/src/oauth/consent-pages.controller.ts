import { hash } from 'node:crypto';
import { Authenticator, bearerOf } from '@belay/auth';
import { Problems, Public, PublicUrl } from '@belay/platform';
import { Consents, OAUTH_PATHS, type Principal } from '@belay/runtime';
import { quote } from '@belay/workflow-model';
import { Controller, Get, HttpCode, Param, Post, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { PAGE_HEADERS, renderPage } from '../answers/answer-page.ts';
import { Caller, Scopes } from '../http/caller.ts';
import { ConsentLinks, type Departure, VISIT_LIFE_MS } from './consent-links.ts';

const TITLES = new Map([
  ['not_found', 'This link is not known'],
  ['item_closed', 'This link no longer works'],
  ['unauthorized', 'That key was not accepted'],
  ['forbidden', 'This is not yours to connect'],
  ['denied', 'Consent was refused'],
  ['server_down', 'The provider cannot be used just now'],
]);

/** What browsers and providers ask for on the way to a consent. None of it is in the OpenAPI document. */
@Controller()
@ApiExcludeController()
export class ConsentPagesController {
  constructor(
    private readonly links: ConsentLinks,
    private readonly consents: Consents,
    private readonly authenticator: Authenticator,
    private readonly publicUrl: PublicUrl,
    private readonly problems: Problems,
  ) {}

  @Get('oauth/connect/:link')
  @Public()
  follow(@Param('link') link: string, @Req() request: FastifyRequest, @Res() reply: FastifyReply) {
    return this.#showingProblems(reply, async () => {
      const opened = await this.links.open(link);
      const principal = opened.admits && (await this.#bearerOf(request));
      const url =
        opened.admits && !principal
          ? `${this.publicUrl.get()}/console/connect/${link}`
          : this.#setOut(reply, await this.links.depart(opened, principal));
      void reply.headers(PAGE_HEADERS).redirect(url, 302);
    });
  }

  /** For the console's page, which shows what is about to be connected, and for whom. */
  @Get('oauth/links/:link')
  @Scopes([])
  async describe(@Caller() caller: Principal, @Param('link') link: string) {
    const opened = await this.links.open(link);
    this.links.requireRightTo(opened, caller);
    return { ...opened.key, user: opened.userName };
  }

  @Post('oauth/links/:link')
  @Scopes([])
  @HttpCode(200)
  async depart(
    @Caller() caller: Principal,
    @Param('link') link: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return { url: this.#setOut(reply, await this.links.depart(await this.links.open(link), caller)) };
  }

  @Get(OAUTH_PATHS.callback)
  @Public()
  callback(@Req() request: FastifyRequest, @Res() reply: FastifyReply) {
    return this.#showingProblems(reply, async () => {
      const query = new URL(request.url, 'http://belay').searchParams;
      const name = cookieName(query.get('state') ?? '');
      const browser = new RegExp(`(?:^|;\\s*)${name}=(\\w+)`).exec(request.headers.cookie ?? '')?.[1];
      if (browser !== undefined) reply.header('set-cookie', this.#cookie(name, '', 0));
      const { key, userName } = await this.links.arrive(query, { browser, principal: await this.#bearerOf(request) });
      const whose = userName === null ? '' : ` for ${quote(userName)}`;
      const text = `Belay can now call ${quote(key.server)}${whose}, and the runs that waited for it go on. You can close this page.`;
      sendPage(reply, 200, 'Connected', text);
    });
  }

  @Get(OAUTH_PATHS.clientMetadata)
  @Public()
  clientMetadata() {
    return this.consents.clientMetadata();
  }

  /** A proxy in front of Belay may make browsers send credentials of another kind, which are not for Belay. */
  async #bearerOf({ headers: { authorization = '' } }: FastifyRequest): Promise<Principal | undefined> {
    return /^bearer /i.test(authorization) ? this.authenticator.authenticate(bearerOf(authorization)) : undefined;
  }

  #setOut(reply: FastifyReply, { url, state, browser }: Departure): string {
    if (browser !== null) reply.header('set-cookie', this.#cookie(cookieName(state), browser, VISIT_LIFE_MS / 1000));
    return url;
  }

  #cookie(name: string, value: string, seconds: number): string {
    const { pathname, protocol } = new URL(this.publicUrl.get() + OAUTH_PATHS.callback);
    const secure = protocol === 'https:' ? '; Secure' : '';
    return `${name}=${value}; Path=${pathname}; Max-Age=${seconds}; HttpOnly; SameSite=Lax${secure}`;
  }

  async #showingProblems(reply: FastifyReply, work: () => Promise<void>): Promise<void> {
    await work().catch((error) => {
      const { status, code, detail } = this.problems.describe(error);
      sendPage(reply, code === 'item_closed' ? 410 : status, TITLES.get(code) ?? 'Nothing was connected', detail);
    });
  }
}

/** Each attempt has a cookie of its own, so that several can be under way in one browser. */
function cookieName(state: string): string {
  return `belay_consent_${hash('sha256', state).slice(0, 16)}`;
}

function sendPage(reply: FastifyReply, status: number, title: string, text: string): void {
  void reply
    .status(status)
    .headers(PAGE_HEADERS)
    .send(renderPage({ status, outcome: { title, text } }));
}
