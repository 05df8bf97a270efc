import type { KeyRing, LiveBus, Logger, Mailboxes, SecretMask, Stores, ToolRelay, WakeQueue } from '@belay/runtime';
import type { Settings } from '@belay/settings';
import type { Readiness } from '../health/readiness.ts';
import type { Observer } from '../observing/observer.ts';

/** What the command has opened for the apps of one process. It is a class so that it can be injected by type. */
export abstract class Infrastructure {
  abstract readonly settings: Settings;
  abstract readonly logger: Logger;
  abstract readonly secrets: SecretMask;
  abstract readonly stores: Stores;
  abstract readonly queue: WakeQueue;
  abstract readonly bus: LiveBus & ToolRelay & Mailboxes;
  abstract readonly signingKeys: KeyRing;
  /** `settings.publicUrl`, with the port that was chosen in place of port 0. */
  abstract readonly publicUrl: () => string;
  /** For a command that drives only its own runs: their topmost runs. */
  abstract readonly ownRuns: Set<string> | null;
  abstract readonly readiness: Readiness;
  abstract readonly observer: Observer;
}
