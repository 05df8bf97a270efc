import { SigningKeys } from '@belay/auth';
import {
  type App,
  createLogger,
  type Infrastructure,
  openObserver,
  Readiness,
  routeNestLogs,
  startApps,
  watchJournal,
} from '@belay/platform';
import { openMessaging, ownWorkerFirst, soloMessaging } from '@belay/queue';
import { SecretMask } from '@belay/runtime';
import { type Address, checkAddressIsFree, type Settings } from '@belay/settings';
import { openStore } from '@belay/store';
import { openPrivateDatabase } from './private-database.ts';
import { beforeForcedExit, refuseIfStopping, stopSignal } from './stop-signal.ts';

export interface StackPlan {
  readonly settings: Settings;
  readonly apps: readonly App[];
  readonly address: Address | null;
  /** Keeps wakes inside the process, so that it drives only the runs that it starts or answers. */
  readonly solo?: boolean;
}

export interface Stack {
  readonly url: string | null;
  readonly infrastructure: Infrastructure;
  /** Drains the apps, then closes what they used, in reverse order. */
  stop(): Promise<void>;
}

/** Opens the database and the queue, and runs the apps on them. The one place where adapters meet apps. */
export async function startStack({ settings, apps, address, solo }: StackPlan): Promise<Stack> {
  const opened: (() => Promise<void>)[] = [];
  const stop = async () => {
    for (const close of opened.splice(0).toReversed()) await close();
  };
  // From here on there is something to close, so a signal must not end the process by itself.
  stopSignal();
  try {
    for (const app of apps) await app.check?.(settings);
    if (address) await checkAddressIsFree(address);
    const secrets = new SecretMask([...settings.secrets, settings.adminKey ?? '']);
    const logger = createLogger(settings, secrets);
    routeNestLogs(logger);
    // The database is stopped under the apps then, and their complaints would say nothing new.
    beforeForcedExit(async () => {
      logger.level = 'silent';
    });
    const observer = await openObserver(settings, logger, secrets, address !== null);
    opened.push(async () => observer.tracer?.close());
    refuseIfStopping();
    let { databaseUrl } = settings;
    if (databaseUrl === undefined) {
      const postgres = await openPrivateDatabase(settings.home);
      opened.push(() => postgres.release());
      databaseUrl = postgres.url;
    }
    const stores = await openStore(databaseUrl, settings);
    opened.push(() => stores.close());
    const { installationId } = stores;
    const messaging = solo
      ? soloMessaging()
      : await openMessaging({ databaseUrl, redisUrl: settings.redisUrl, installationId, logger });
    opened.push(() => messaging.close());
    const { bus } = messaging;
    const queue = apps.length > 1 ? ownWorkerFirst(messaging.queue) : messaging.queue;
    const readiness = new Readiness(logger);
    readiness.add('database', () => stores.ping());
    readiness.add('queue', () => queue.backlogMs());
    let boundUrl: string | null = null;
    const publicUrl = () => (settings.publicUrl.endsWith(':0') && boundUrl) || settings.publicUrl;
    const signingKeys = new SigningKeys(stores.signing, settings.signingKey, publicUrl);
    const infrastructure = {
      signingKeys,
      publicUrl,
      settings,
      logger,
      secrets,
      stores: { ...stores, journal: watchJournal(stores.journal, observer) },
      queue,
      bus,
      readiness,
      observer,
      ownRuns: solo ? new Set<string>() : null,
    };
    refuseIfStopping();
    const running = await startApps(infrastructure, apps, address);
    opened.push(() => running.close());
    boundUrl = running.url;
    refuseIfStopping();
    return { url: running.url, infrastructure, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
