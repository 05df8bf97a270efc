import { type Logger, within } from '@belay/runtime';
import { errorCode, messageOf } from '@belay/workflow-model';

interface CheckResult {
  readonly name: string;
  readonly passed: boolean;
  /** Set only for a reason in Belay's own words, which names no address, user or file. */
  readonly publicReason?: string | undefined;
}

/** What must work for this process to do its job. Each app adds its own checks. */
export class Readiness {
  readonly #logger: Logger;
  readonly #checks = new Map<string, () => Promise<unknown>>();
  readonly #failing = new Set<string>();

  constructor(logger: Logger) {
    this.#logger = logger;
  }

  /** The check rejects, with the reason, for as long as the fault lasts. */
  add(name: string, check: () => Promise<unknown>): void {
    this.#checks.set(name, probe(check));
  }

  /** Whether each check passes now. A change is logged, with its reason. */
  check(): Promise<CheckResult[]> {
    return Promise.all([...this.#checks].map(([name, check]) => this.#try(name, check)));
  }

  async #try(name: string, check: () => Promise<unknown>): Promise<CheckResult> {
    try {
      await check();
      if (this.#failing.delete(name)) this.#logger.info({ check: name }, 'A readiness check passes again');
      return { name, passed: true };
    } catch (error) {
      if (!this.#failing.has(name))
        this.#logger.warn({ check: name, reason: messageOf(error) }, 'A readiness check fails');
      this.#failing.add(name);
      return { name, passed: false, publicReason: errorCode(error) === 'disk_full' ? messageOf(error) : undefined };
    }
  }
}

const PROBE_TIMEOUT_MS = 2000;

/**
 * Wraps a check of a server that may hang. Each caller waits two seconds at most, and concurrent callers share one
 * request, so that probes cannot use up the database's connections.
 */
export function probe<Answer>(ask: () => Promise<Answer>): () => Promise<Answer> {
  let asking: Promise<Answer> | undefined;
  return () => {
    asking ??= ask().finally(() => {
      asking = undefined;
    });
    return within(PROBE_TIMEOUT_MS, asking);
  };
}
