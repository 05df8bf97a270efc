import 'reflect-metadata';
import type { Logger } from '@belay/runtime';
import type { Settings } from '@belay/settings';
import { type Address, listenFault, urlOf } from '@belay/settings';
import { messageOf } from '@belay/workflow-model';
import { type LoggerService, Module, Logger as NestLogger, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyReply } from 'fastify';
import { serveMetrics } from '../metrics/serve-metrics.ts';
import { watchRequests } from '../observing/watch-requests.ts';
import { describeResource } from '../serving/protected-resource.ts';
import type { Infrastructure } from './infrastructure.ts';
import { PlatformModule } from './platform.module.ts';

/** One of Belay's apps, as the command composes them. */
export interface App {
  readonly module: Type;
  /** Throws if the app cannot work with these settings. Called before anything is started. */
  check?(settings: Settings): Promise<void> | void;
  /** Sets up the HTTP server before it listens. */
  configure?(server: NestFastifyApplication): Promise<void> | void;
  /** Answers a request whose address the router cannot read, and which therefore reaches no filter. */
  readonly refuse?: (reply: FastifyReply, error: Error, infrastructure: Infrastructure) => void;
}

export interface RunningApps {
  /** Null if the process does not listen. */
  readonly url: string | null;
  close(): Promise<void>;
}

@Module({})
class RootModule {}

/** Nest's own messages, and its transports' complaints while Redis is away, are for debugging only. */
export function routeNestLogs(logger: Logger): void {
  const debug = (message: unknown) => logger.debug({ source: 'nest' }, messageOf(message));
  NestLogger.overrideLogger({ log: () => undefined, warn: debug, error: debug } satisfies LoggerService);
}

/** Runs the apps in one Nest application, on one port. */
export async function startApps(
  infrastructure: Infrastructure,
  apps: readonly App[],
  address: Address | null,
): Promise<RunningApps> {
  const root = { module: RootModule, imports: [PlatformModule.with(infrastructure), ...apps.map((app) => app.module)] };
  if (!address) {
    const context = await NestFactory.createApplicationContext(root, { abortOnError: false });
    return { url: null, close: () => context.close() };
  }
  const refuse = apps.find((app) => app.refuse)?.refuse;
  const adapter = new FastifyAdapter({
    forceCloseConnections: 'idle',
    routerOptions: { maxParamLength: 2400 },
    frameworkErrors:
      refuse && ((error: Error, _: unknown, reply: FastifyReply) => refuse(reply, error, infrastructure)),
  });
  const server = await NestFactory.create<NestFastifyApplication>(root, adapter, {
    abortOnError: false,
    bodyParser: false,
  });
  const fastify = server.getHttpAdapter().getInstance();
  // First, so that it sees the requests that an app's own hooks refuse.
  watchRequests(fastify, infrastructure.observer);
  for (const app of apps) await app.configure?.(server);
  serveMetrics(fastify, infrastructure);
  describeResource(adapter.getInstance(), infrastructure);
  try {
    await server.listen(address.port, address.host);
  } catch (error) {
    await server.close();
    throw listenFault(error, address);
  }
  const bound = server.getHttpServer().address();
  const port = typeof bound === 'object' && bound ? bound.port : address.port;
  return { url: urlOf({ host: address.host, port }), close: () => closeSoon(server) };
}

const LAST_REPLIES_MS = 2000;

/** A client that keeps its connection, or stops reading, must not keep the process alive. */
async function closeSoon(server: NestFastifyApplication): Promise<void> {
  const http = server.getHttpServer();
  let closedFor = 0;
  const timer = setInterval(() => {
    if (http.listening) return;
    closedFor += 50;
    if (closedFor < LAST_REPLIES_MS) http.closeIdleConnections();
    else http.closeAllConnections();
  }, 50);
  await server.close().finally(() => clearInterval(timer));
}
