import { createClient } from '@belay/client';
import type { Settings } from '@belay/settings';
import { BelayError, messageOf } from '@belay/workflow-model';
import type { Needs } from '../command-settings.ts';
import { findServer } from '../connection/connect.ts';
import { Home } from '../stack/home.ts';
import type { Stack } from '../stack/start-stack.ts';
import { refuseIfStopping } from '../stack/stop-signal.ts';
import { assistantKey } from './assistant-key.ts';

interface Target {
  readonly url: string;
  readonly key: string;
}

/** The `/mcp` behind `belay mcp`: the running server's, else that of a stack in this process. */
export class Upstream {
  /** For a call whose reply was lost. A toolset's tools take no `idempotencyKey`. */
  readonly adviceOnRepeat: string;
  readonly #settings: (needs?: Needs) => Settings;
  readonly #path: string;
  #target: Promise<Target> | undefined;
  #own: Stack | undefined;

  constructor(settings: (needs?: Needs) => Settings, wait: number | undefined, toolset?: string) {
    this.#settings = settings;
    this.adviceOnRepeat =
      toolset === undefined
        ? 'The call may have had its effect: repeat it only with the same idempotencyKey.'
        : 'The call may have had its effect. If the server stopped, a repeat with exactly the same arguments joins that call and makes no second one. Otherwise check before you repeat it.';
    const endpoint = toolset === undefined ? '/mcp' : `/mcp/toolsets/${encodeURIComponent(toolset)}`;
    this.#path = wait === undefined ? endpoint : `${endpoint}?wait=${wait}`;
  }

  reach(): Promise<Target> {
    this.#target ??= this.#find().catch((error: unknown) => {
      this.#target = undefined;
      throw error;
    });
    return this.#target;
  }

  /**
   * Sends a request to the server. An assistant may outlive the server, so a request that could not be sent at all is
   * tried once more. One that may have been sent is never repeated.
   */
  async fetch(init: RequestInit | undefined, isRepeat = false): Promise<Response> {
    const reached = this.reach();
    const { url, key } = await reached;
    const headers = new Headers(init?.headers);
    headers.set('authorization', `Bearer ${key}`);
    try {
      return await fetch(url + this.#path, { ...init, headers });
    } catch (error) {
      const cause = error instanceof Error && error.cause instanceof Error ? error.cause : undefined;
      if (!cause) throw error;
      const silence = `The server at ${url} did not answer: ${messageOf(cause)}.`;
      if (!('code' in cause) || cause.code !== 'ECONNREFUSED') {
        const isCall = typeof init?.body === 'string' && init.body.includes('"method":"tools/call"');
        throw new BelayError('unreachable', isCall ? `${silence} ${this.adviceOnRepeat}` : silence);
      }
      if (isRepeat) throw new BelayError('unreachable', silence);
      if (this.#target === reached) this.#target = undefined;
      return this.fetch(init, true);
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#target?.catch(() => undefined);
    await this.#own?.stop();
  }

  async #find(): Promise<Target> {
    const settings = this.#settings();
    const home = new Home(settings.home);
    const url = this.#own?.url ?? settings.url ?? (await findServer(settings, home)) ?? (await this.#start(home));
    const { apiKey } = settings;
    if (apiKey === undefined) return { url, key: await assistantKey(url, home, settings.adminKey ?? home.savedKey()) };
    // Check the key now, so that a wrong one is reported on standard error rather than at the assistant's first call.
    await createClient({ url, apiKey }).keys.current();
    return { url, key: apiKey };
  }

  /**
   * Starts a stack in this process. It drives every run, so that the cases of an earlier conversation go on. It is not
   * announced, so a second assistant starts its own stack on the same database, and neither depends on the other.
   */
  async #start(home: Home): Promise<string> {
    refuseIfStopping();
    const given = this.#settings({ startsServers: true, sendsNotices: true });
    const adminKey = given.adminKey ?? home.ensureKey();
    const [{ startStack }, { gateway }, { scheduler }, { worker }] = await Promise.all([
      import('../stack/start-stack.ts'),
      import('@belay/gateway'),
      import('@belay/scheduler'),
      import('@belay/mcp-worker'),
    ]);
    this.#own = await startStack({
      settings: { ...given, adminKey },
      apps: [gateway(), scheduler, worker],
      address: { host: '127.0.0.1', port: 0 },
    });
    return this.#own.url ?? '';
  }
}
