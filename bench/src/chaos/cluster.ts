import { setTimeout as sleep } from 'node:timers/promises';
import type { BelayProcess, Ledger, Project, ServedLedger } from '@belay/testkit';
import type { Proxies } from './proxy.ts';
import { pick } from './random.ts';
import { orderOf, POOL } from './workflows.ts';

const COMMANDS = {
  gateway: ['gateway'],
  scheduler: ['scheduler'],
  worker: ['worker'],
  'pool worker': ['worker', '--pool', POOL],
} as const;
const MOST_STARTS = 40;
const CALLS_TO_INTERRUPT = 8;

export const ROLES = ['gateway', 'scheduler', 'worker', 'pool worker'] as const;

export type Role = (typeof ROLES)[number];

export interface Member {
  readonly role: Role;
  readonly process: BelayProcess;
  readonly url: string;
  readonly tools: ServedLedger | undefined;
}

/** Belay's processes. One is started again only after it was ended on purpose. */
export class Cluster {
  /** What each process that ended by itself, or badly, printed last. */
  readonly deaths: string[] = [];
  readonly #project: Project;
  readonly #ledger: Ledger;
  readonly #proxies: Proxies;
  readonly #members = new Set<Member>();
  readonly #underFault = new Set<Member>();

  constructor(project: Project, ledger: Ledger, proxies: Proxies) {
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

  /** A process refuses to start while Postgres or Redis is away, so this tries again, as any supervisor would. */
  async #start(role: Role, tools: ServedLedger | undefined, attempt = 1): Promise<void> {
    const started = this.#project.spawn(COMMANDS[role], {
      LEDGER_URL: tools && (await this.#proxies.inFrontOf(tools.url)),
    });
    const ready = await started.printed(/is ready(?: at (\S+))?\n/).catch((error: unknown) => {
      if (attempt === MOST_STARTS || !/database|Redis/.test(started.stderr)) throw error;
    });
    if (!ready) return sleep(1000).then(() => this.#start(role, tools, attempt + 1));
    const member = { role, process: started, url: ready[1] ?? '', tools };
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
