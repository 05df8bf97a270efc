import type { GuideSessionStore } from '@belay/runtime';
import type { Client } from '../prisma.ts';

export function guideSessionStore(prisma: Client): GuideSessionStore {
  return {
    read: (key) => prisma.guideSession.findFirst({ where: key, select: { version: true, state: true } }),
    async replace(key, version, state) {
      const next = { version: version + 1, state, updatedAt: new Date() };
      const { count } = await (version === 0
        ? prisma.guideSession.createMany({ data: { ...key, ...next }, skipDuplicates: true })
        : prisma.guideSession.updateMany({ where: { ...key, version }, data: next }));
      return count === 1;
    },
  };
}
