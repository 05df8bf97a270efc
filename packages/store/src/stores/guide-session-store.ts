import type { Client } from '../prisma.ts';

export interface GuideSessionKey {
  readonly namespace: string;
  readonly guideId: string;
  /** A hash of the principal's id. */
  readonly caller: string;
}

/** What is remembered of each caller of a guide's MCP endpoint, as JSON text. */
export class GuideSessionStore {
  readonly #prisma: Client;

  constructor(prisma: Client) {
    this.#prisma = prisma;
  }

  read(key: GuideSessionKey): Promise<{ version: number; state: string } | null> {
    return this.#prisma.guideSession.findFirst({ where: key, select: { version: true, state: true } });
  }

  /** False if someone has written since `version` was read. Version 0 stands for no row. */
  async replace(key: GuideSessionKey, version: number, state: string): Promise<boolean> {
    const { guideSession } = this.#prisma;
    const next = { version: version + 1, state, updatedAt: new Date() };
    const { count } = await (version === 0
      ? guideSession.createMany({ data: { ...key, ...next }, skipDuplicates: true })
      : guideSession.updateMany({ where: { ...key, version }, data: next }));
    return count === 1;
  }
}
