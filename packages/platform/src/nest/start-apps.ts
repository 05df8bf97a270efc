import { LiveBus, type Logger } from '@belay/runtime';
import { type Address, listenFault, Settings, urlOf } from '@belay/settings';
import { messageOf } from '@belay/workflow-model';
import {
  type INestApplicationContext,
  type LoggerService,
  Module,
  Logger as NestLogger,
  type Type,
  type ValueProvider,
} from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyReply } from 'fastify';
import { MetricsRoute } from '../metrics/metrics-route.ts';
import type { Observer } from '../observing/observer.ts';
import { watchRequests } from '../observing/watch-requests.ts';
import { budgetRequests } from '../serving/budget-requests.ts';
import { MemoryBudget } from '../serving/memory-budget.ts';
import { Problems } from '../serving/problem.ts';
import { describeResource } from '../serving/protected-resource.ts';
import { LiveTransport } from './live-transport.ts';
import { PlatformModule } from './platform.module.ts';
import { PublicUrl } from './process-facts.ts';

/** One of Belay's apps, as the command composes them. */
export interface App {
  readonly module: Type;
  /** Throws if the app cannot work with these settings. Called before anything is started. */
  check?(settings: Settings): Promise<void> | void;
  /** Sets up the HTTP server before it listens. */
  configure?(server: NestFastifyApplication): Promise<void> | void;
  /**
   * Reply with a problem document even to a URL that the router cannot parse. Such a request never reaches Nest's
   * exception filters.
   */
  readonly answersBadUrls?: true;
  /** Its connections for leases and commits are opened at the start, before others can use up the server's limit. */
  readonly holdsLeases?: true;
}

export interface RunningApps {
  /** Null if the process does not listen. */
  readonly url: string | null;
  /** Gives one of the apps' providers. */
  readonly get: INestApplicationContext['get'];
  close(): Promise<void>;
}

/** For the whole of a request to arrive. Node gives its headers 60 seconds. */
const REQUEST_ARRIVES_WITHIN_MS = 300_000;

@Module({})
class RootModule {}

/** Nest's own messages, and its transports' complaints while Redis is away, are for debugging only. */
export function routeNestLogs(logger: Logger): void {
  const debug = (message: unknown) => logger.debug({ source: 'nest' }, messageOf(message));
  NestLogger.overrideLogger({ log: () => undefined, warn: debug, error: debug } satisfies LoggerService);
}

/** Runs the apps in one Nest application, on one port. With no address, it does not listen. */
export async function startApps(
  opened: readonly ValueProvider[],
  observer: Observer,
  apps: readonly App[],
  address: Address | null,
): Promise<RunningApps> {
  const root = { module: RootModule, imports: [PlatformModule.with(opened), ...apps.map((app) => app.module)] };
  const refuse = (error: Error, _: unknown, reply: FastifyReply) => server.get(Problems).send(reply, error);
  const adapter = new FastifyAdapter({
    forceCloseConnections: 'idle',
    requestTimeout: REQUEST_ARRIVES_WITHIN_MS,
    rewriteUrl: ({ url = '/' }) => withoutTrailingSlash(url),
    routerOptions: { maxParamLength: 2400 },
    frameworkErrors: apps.some((app) => app.answersBadUrls) ? refuse : undefined,
  });
  const server: NestFastifyApplication = await NestFactory.create<NestFastifyApplication>(root, adapter, {
    abortOnError: false,
    bodyParser: false,
  });
  const get = server.get.bind(server);
  server.connectMicroservice({ strategy: new LiveTransport(get(LiveBus)) });
  await server.startAllMicroservices();
  if (!address) {
    await server.init();
    return { url: null, get, close: () => server.close() };
  }
  const fastify = server.getHttpAdapter().getInstance();
  // Registered first, so that it also sees the requests that an app's own hooks refuse.
  watchRequests(fastify, observer);
  budgetRequests(fastify, get(MemoryBudget), get(Settings));
  for (const app of apps) await app.configure?.(server);
  if (observer.metrics) get(MetricsRoute).mount(fastify, observer.metrics);
  describeResource(fastify, get(Settings), get(PublicUrl));
  try {
    await server.listen(address.port, address.host);
  } catch (error) {
    await server.close();
    throw listenFault(error, address);
  }
  const bound = server.getHttpServer().address();
  const port = typeof bound === 'object' && bound ? bound.port : address.port;
  return { url: urlOf({ host: address.host, port }), get, close: () => closeSoon(server) };
}

/**
 * The address is changed before it is routed, rather than matched loosely. So guards, hooks and the routers of SDKs all
 * see the same one, whether or not the client ended its path with a slash.
 */
function withoutTrailingSlash(url: string): string {
  return url.replace(/^(\/[^?]*?[^/?])\/+(?=\?|$)/, '$1');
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
