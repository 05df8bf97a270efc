import { setTimeout as sleep } from 'node:timers/promises';
import {
  type BelayProcess,
  type Ledger,
  type Project,
  type ServedLedger,
  startTcpProxy,
  type TcpProxy,
} from '@belay/testkit';
import type { Proxies } from './proxy.ts';
import { pick } from './random.ts';
import { orderOf, POOL } from './workflows.ts';

const COMMANDS = {
  gateway: ['gateway'],
  scheduler: ['scheduler'],
  worker: ['worker'],
  'pool worker': ['worker', '--pool', POOL],
} as const;
const CALLS_TO_INTERRUPT = 8;

export const ROLES = ['gateway', 'scheduler', 'worker', 'pool worker'] as const;

export type Role = (typeof ROLES)[number];

export interface Member {
  readonly role: Role;
  readonly process: BelayProcess;
  readonly url: string;
  readonly tools: ServedLedger | undefined;
  readonly links: Links;
}

/** A process's own ways to the two servers, through which all that it tells the others goes. */
type Links = Readonly<Record<'postgres' | 'redis', TcpProxy>>;
type Addresses = Readonly<Record<keyof Links, { readonly url: string }>>;

/** Belay's processes. One is started again only after it was ended on purpose. */
export class Cluster {
  /** What each process that ended by itself, or badly, printed last. */
  readonly deaths: string[] = [];
  readonly #project: Project;
  readonly #ledger: Ledger;
  readonly #proxies: Proxies;
  readonly #servers: Addresses;
  readonly #links = new Set<Links>();
  readonly #members = new Set<Member>();
  readonly #underFault = new Set<Member>();

  constructor(project: Project, ledger: Ledger, proxies: Proxies, servers: Addresses) {
    this.#servers = servers;
    this.#proxies = proxies;
    this.#ledger = ledger;
    this.#project = project;
  }

  /** Paused ones too: a load balancer takes a while to notice. */
  gateways(): string[] {
    return [...this.#members].filter(({ role }) => role === 'gateway').map(({ url }) => url);
  }

  /** Each worker calls a ledger server of its own, so that the ledger shows which of them has calls in flight. */
  async add(role: Role): Promise<void> {
    await this.#start(role, role.endsWith('worker') ? await this.#ledger.serve() : undefined);
  }

  /** Waits for a process in that role which no other fault has and, for a while, for one in the middle of several calls. */
  async choose(role: Role, by: number): Promise<Member> {
    for (let waited = 0; waited < 2400; waited++) {
      const free = [...this.#members].filter((member) => member.role === role && !this.#underFault.has(member));
      const fit = free.filter((member) => this.#isBusy(member, CALLS_TO_INTERRUPT - Math.floor(waited / 12)));
      if (fit.length > 0) {
        const member = pick(fit, by);
        this.#underFault.add(member);
        return member;
      }
      await sleep(50);
    }
    throw new Error(`No ${role} is left.\n${this.deaths.join('\n')}`);
  }

  async kill(member: Member): Promise<void> {
    this.#members.delete(member);
    await member.process.stop('SIGKILL');
    await this.#start(member.role, member.tools);
  }

  /** `meanwhile` is given the orders whose calls the process has in flight. */
  async pause(member: Member, meanwhile: (callers: string[]) => Promise<unknown>): Promise<void> {
    member.process.signal('SIGSTOP');
    await meanwhile([...this.#callers(member)]);
    member.process.signal('SIGCONT');
    this.#underFault.delete(member);
  }

  /** The process goes on, and so do its calls, but it reaches neither Postgres nor Redis. */
  async partition(member: Member, ms: number): Promise<void> {
    const heal = Object.values(member.links).map((link) => link.partition());
    await sleep(ms);
    for (const end of heal) end();
    this.#underFault.delete(member);
  }

  /** Every open connection to the server carries nothing more, and never closes. */
  silence(server: keyof Links): void {
    for (const links of this.#links) links[server].silence();
  }

  close(): void {
    for (const links of this.#links) for (const link of Object.values(links)) link.close();
  }

  /** As in a deploy: each new process is ready before the old one is told to stop, a worker in the middle of a call. */
  async replaceAll(): Promise<void> {
    const replace = async (member: Member) => {
      await this.#start(member.role, member.tools && (await this.#ledger.serve()));
      for (let waited = 0; waited < 250 && !this.#isBusy(member, 1); waited++) await sleep(20);
      this.#members.delete(member);
      if ((await member.process.stop()).code !== 0) this.#mourn(member);
    };
    await Promise.all([...this.#members].map(replace));
  }

  /** If Postgres or Redis is away, the process has to wait for it by itself. */
  async #start(role: Role, tools: ServedLedger | undefined): Promise<void> {
    const links = {
      postgres: await startTcpProxy(this.#servers.postgres.url),
      redis: await startTcpProxy(this.#servers.redis.url),
    };
    this.#links.add(links);
    const started = this.#project.spawn(COMMANDS[role], {
      DATABASE_URL: links.postgres.url,
      REDIS_URL: links.redis.url,
      LEDGER_URL: tools && (await this.#proxies.inFrontOf(tools.url)),
    });
    const [, url = ''] = await started.printed(/is ready(?: at (\S+))?\n/);
    const member = { role, process: started, url, tools, links };
    this.#members.add(member);
    void started.finished.then(() => this.#members.delete(member) && this.#mourn(member));
  }

  /** The names of the orders for which it has a call in flight. */
  #callers({ tools }: Member): Set<string> {
    const open = new Set<string | null>();
    for (const { event, label, pid } of this.#ledger.entries()) {
      if (pid !== tools?.pid) continue;
      if (event === 'started') open.add(label);
      else open.delete(label);
    }
    return new Set(Array.from(open, orderOf));
  }

  #isBusy(member: Member, least: number): boolean {
    return !member.tools || this.#callers(member).size >= least;
  }

  #mourn({ role, process: { stdout, stderr } }: Member): void {
    this.deaths.push(`A ${role} ended with: ${(stdout + stderr).slice(-1500)}`);
  }
}
