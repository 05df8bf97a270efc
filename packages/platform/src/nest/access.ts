import { RouteConfig } from '@nestjs/platform-fastify';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The gateway asks every other route's callers for a key. */
    isPublic?: boolean;
  }
}

export const Public = () => RouteConfig({ isPublic: true });
