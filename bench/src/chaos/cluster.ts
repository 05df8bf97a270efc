import { setTimeout as sleep } from 'node:timers/promises';
import type { BelayProcess, Project } from '@belay/testkit';
import { pick } from './random.ts';
import { POOL } from './workflows.ts';

const COMMANDS = {
  gateway: ['gateway'],
  scheduler: ['scheduler'],
  worker: ['worker'],
  'pool worker': ['worker', '--pool', POOL],
} as const;
const MOST_STARTS = 40;

export type Role = keyof typeof COMMANDS;

export interface Member {
  readonly role: Role;
  readonly process: BelayProcess;
  readonly url: string;
}

/** Belay's processes. One is started again only after it was ended on purpose. */
export class Cluster {
  /** What each process that ended by itself, or badly, printed last. */
  readonly deaths: string[] = [];
  readonly #project: Project;
  readonly #members = new Set<Member>();
  readonly #underFault = new Set<Member>();

  constructor(project: Project) {
    this.#project = project;
  }

  /** Paused ones too: a load balancer takes a while to notice. */
  gateways(): string[] {
    return [...this.#members].filter(({ role }) => role === 'gateway').map(({ url }) => url);
  }

  /** A process refuses to start while Postgres or Redis is away, so this tries again, as any supervisor would. */
  async start(role: Role, attempt = 1): Promise<void> {
    const started = this.#project.spawn(COMMANDS[role]);
    const ready = await started.printed(/is ready(?: at (\S+))?\n/).catch((error: unknown) => {
      if (attempt === MOST_STARTS || !/database|Redis/.test(started.stderr)) throw error;
    });
    if (!ready) return sleep(1000).then(() => this.start(role, attempt + 1));
    const member = { role, process: started, url: ready[1] ?? '' };
    this.#members.add(member);
    void started.finished.then(() => this.#members.delete(member) && this.#mourn(member));
  }

  /** Waits for a process in that role which no other fault has. */
  async choose(role: Role, by: number): Promise<Member> {
    for (let waited = 0; waited < 1200; waited++) {
      const free = [...this.#members].filter((member) => member.role === role && !this.#underFault.has(member));
      if (free.length > 0) {
        const member = pick(free, by);
        this.#underFault.add(member);
        return member;
      }
      await sleep(100);
    }
    throw new Error(`No ${role} is left.\n${this.deaths.join('\n')}`);
  }

  async kill(member: Member): Promise<void> {
    this.#members.delete(member);
    await member.process.stop('SIGKILL');
    await this.start(member.role);
  }

  async pause(member: Member, ms: number): Promise<void> {
    member.process.signal('SIGSTOP');
    await sleep(ms);
    member.process.signal('SIGCONT');
    this.#underFault.delete(member);
  }

  /** As in a deploy: the new process is ready before the old one is told to stop. */
  async replace(member: Member): Promise<void> {
    await this.start(member.role);
    this.#members.delete(member);
    if ((await member.process.stop()).code !== 0) this.#mourn(member);
  }

  #mourn({ role, process: { stdout, stderr } }: Member): void {
    this.deaths.push(`A ${role} ended with: ${(stdout + stderr).slice(-1500)}`);
  }
}
