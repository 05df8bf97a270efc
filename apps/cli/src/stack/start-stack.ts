import { Encryption, SigningKeys } from '@belay/auth';
import {
  type App,
  createLogger,
  OwnRuns,
  openObserver,
  PublicUrl,
  provideValue,
  Readiness,
  type RunningApps,
  routeNestLogs,
  startApps,
  watchJournal,
} from '@belay/platform';
import { openMessaging, ownWorkerFirst, soloMessaging } from '@belay/queue';
import {
  AccessTokens,
  AgentCards,
  AuditStore,
  ConnectionStore,
  ConsentStore,
  Consents,
  EventStore,
  IdempotencyStore,
  ItemStore,
  JournalStore,
  KeyRing,
  KeyStore,
  LiveBus,
  Logger,
  Mailboxes,
  PlanStore,
  RunStore,
  SecretMask,
  SigningStore,
  Telemetry,
  ToolRelay,
  WakeQueue,
  WorkflowStore,
} from '@belay/runtime';
import { type Address, checkAddressIsFree, Settings } from '@belay/settings';
import {
  AnswerLinkStore,
  BacklogStore,
  DeliveryStore,
  GuideSessionStore,
  MessageStore,
  NoticeStore,
  openStore,
  PoolStore,
  type PostgresStore,
  PushStore,
  QuarantineStore,
  RetentionStore,
  ScheduleStore,
  TaskStore,
  ToolCallStore,
} from '@belay/store';
import { openAgentCards } from './agent-cards.ts';
import { EncryptionKeys } from './encryption-keys.ts';
import { openOAuth } from './oauth.ts';
import { openPrivateDatabase } from './private-database.ts';
import { beforeForcedExit, refuseIfStopping, stopSignal } from './stop-signal.ts';
import { waitForServer } from './wait-for-server.ts';

const COMMAND_WAIT_MS = 500;

export interface StackPlan {
  readonly settings: Settings;
  readonly apps: readonly App[];
  readonly address: Address | null;
  /** Keeps wakes inside the process, so that it drives only the runs that it starts or answers. */
  readonly solo?: boolean;
}

export interface Stack {
  readonly url: string | null;
  readonly logger: Logger;
  readonly get: RunningApps['get'];
  /** Drains the apps, then closes what they used, in reverse order. */
  stop(): Promise<void>;
}

/** Opens the database and the queue, and runs the apps on them. The one place where adapters meet apps. */
export async function startStack({ settings: given, apps, address, solo }: StackPlan): Promise<Stack> {
  const opened: (() => Promise<void>)[] = [];
  const stop = async () => {
    for (const close of opened.splice(0).toReversed()) await close();
  };
  // From here on there is something to close, so a signal must not end the process by itself.
  stopSignal();
  try {
    for (const app of apps) await app.check?.(given);
    if (address) await checkAddressIsFree(address);
    const keys = new EncryptionKeys(given);
    keys.requireForOAuth(given);
    const settings = { ...given, secrets: [...given.secrets, ...keys.secrets] };
    const { encryption } = keys;
    const secrets = new SecretMask([...settings.secrets, settings.adminKey ?? '']);
    const logger = createLogger(settings, secrets);
    routeNestLogs(logger);
    // A forced exit stops the database while the apps still run. Silence the errors that this causes.
    beforeForcedExit(async () => {
      logger.level = 'silent';
    });
    const observer = await openObserver(settings, logger, secrets, address !== null);
    opened.push(async () => observer.tracer?.close());
    refuseIfStopping();
    const postgres = settings.databaseUrl === undefined && (await openPrivateDatabase(settings.home, logger));
    if (postgres) opened.push(() => postgres.release());
    const databaseUrl = postgres ? postgres.url : (settings.databaseUrl ?? '');
    // A server waits for as long as it takes. Someone who has typed a command would rather be told.
    const mostMs = solo ? COMMAND_WAIT_MS : Number.POSITIVE_INFINITY;
    const { losslessFailover, redisUrl } = settings;
    const stores = await waitForServer(() => openStore(databaseUrl, { losslessFailover, logger }), logger, mostMs);
    opened.push(() => stores.close());
    // A typed command may have other keys than the running servers, so it leaves what they have stored as it is.
    const { credentials } = stores;
    if (solo) await keys.check(credentials);
    else await waitForServer(() => keys.reencrypt(credentials), logger, mostMs);
    if (!solo && apps.some((app) => app.holdsLeases)) await stores.reserveConnections();
    const { installationId, queueDatabase: database } = stores;
    const messaging = solo
      ? soloMessaging(logger)
      : await waitForServer(() => openMessaging({ database, redisUrl, installationId, logger }), logger, mostMs);
    opened.push(() => messaging.close());
    const { bus } = messaging;
    const queue = apps.length > 1 ? ownWorkerFirst(messaging.queue) : messaging.queue;
    const readiness = new Readiness(logger);
    readiness.add('database', () => stores.ping());
    readiness.add('queue', () => queue.backlogMs());
    const publicUrl = new PublicUrl(settings.publicUrl);
    const keyRing = new SigningKeys(stores.signing, encryption, settings.signingKey, publicUrl.get);
    // This stores the encrypted signing key now, so that a process with another key is refused from the first start on.
    if (!solo && keys.hasKey) await waitForServer(() => keyRing.current(), logger, mostMs);
    const oauth = openOAuth(settings, { store: stores.oauth, cipher: encryption, publicUrl: publicUrl.get, logger });
    opened.push(() => oauth.close());
    const cards = openAgentCards(settings, bus, secrets, oauth.tokens);
    opened.push(() => cards.close());
    const providers = [
      provideValue(Settings, settings),
      provideValue(Logger, logger),
      provideValue(SecretMask, secrets),
      provideValue(Telemetry, observer),
      provideValue(Readiness, readiness),
      provideValue(PublicUrl, publicUrl),
      provideValue(OwnRuns, { roots: solo ? new Set<string>() : null }),
      provideValue(Encryption, encryption),
      provideValue(KeyRing, keyRing),
      provideValue(WakeQueue, queue),
      provideValue(LiveBus, bus),
      provideValue(Mailboxes, bus),
      provideValue(ToolRelay, bus),
      provideValue(AgentCards, cards),
      provideValue(AccessTokens, oauth.tokens),
      provideValue(Consents, oauth.consents),
      ...storeProviders({ ...stores, journal: watchJournal(stores.journal, observer) }),
    ];
    refuseIfStopping();
    const running = await startApps(providers, observer, apps, address);
    opened.push(() => running.close());
    publicUrl.listensAt(running.url);
    refuseIfStopping();
    return { url: running.url, logger, get: running.get, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

function storeProviders(stores: PostgresStore) {
  return [
    provideValue(JournalStore, stores.journal),
    provideValue(RunStore, stores.runs),
    provideValue(PlanStore, stores.plans),
    provideValue(ItemStore, stores.items),
    provideValue(EventStore, stores.events),
    provideValue(WorkflowStore, stores.workflows),
    provideValue(KeyStore, stores.keys),
    provideValue(AuditStore, stores.audit),
    provideValue(IdempotencyStore, stores.idempotency),
    provideValue(SigningStore, stores.signing),
    provideValue(PoolStore, stores.pools),
    provideValue(ConnectionStore, stores.callerConnections),
    provideValue(QuarantineStore, stores.quarantine),
    provideValue(ScheduleStore, stores.schedules),
    provideValue(GuideSessionStore, stores.guideSessions),
    provideValue(ToolCallStore, stores.toolCalls),
    provideValue(TaskStore, stores.tasks),
    provideValue(PushStore, stores.push),
    provideValue(NoticeStore, stores.notices),
    provideValue(MessageStore, stores.messages),
    provideValue(ConsentStore, stores.consents),
    provideValue(AnswerLinkStore, stores.answerLinks),
    provideValue(DeliveryStore, stores.deliveries),
    provideValue(RetentionStore, stores.retention),
    provideValue(BacklogStore, stores.backlog),
  ];
}
