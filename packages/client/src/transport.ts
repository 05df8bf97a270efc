import { BelayError, type Diagnostic, messageOf, readNumber } from '@belay/workflow-model';

export interface ClientOptions {
  readonly url: string;
  readonly apiKey: string;
}

export interface RequestOptions {
  readonly signal?: AbortSignal | undefined;
  /** Makes the request safe to send again: the same key gets the first reply. */
  readonly idempotencyKey?: string | undefined;
}

export interface Call extends RequestOptions {
  readonly query?: Readonly<Record<string, string | number | boolean | undefined>>;
  /** Parameters that may be given more than once. */
  readonly repeated?: readonly (readonly [name: string, value: string])[];
  readonly headers?: Readonly<Record<string, string | undefined>>;
  readonly json?: unknown;
  /** A document, sent as it is. */
  readonly text?: string;
}

interface Problem {
  readonly code: string;
  readonly detail: string;
  readonly diagnostics?: readonly Diagnostic[];
}

/** A refusal by the server, with its problem's code. */
export class ApiError extends BelayError {
  readonly status: number;

  constructor(status: number, problem: Problem) {
    super(problem.code, problem.detail, { diagnostics: problem.diagnostics });
    this.status = status;
  }
}

/** Sends requests with the key, and turns every fault into a coded error. */
export class Transport {
  readonly #url: string;
  readonly #apiKey: string;

  constructor({ url, apiKey }: ClientOptions) {
    if (!/^[ -~]+$/.test(apiKey)) {
      const problem =
        'The API key is empty, or holds a character that no key has, such as a curly quote or an ellipsis.';
      throw new BelayError('bad_settings', `${problem} Copy it again.`);
    }
    this.#url = url.replace(/\/+$/, '');
    this.#apiKey = apiKey;
  }

  async send(method: string, path: string, call: Call = {}): Promise<Response> {
    const body = call.text ?? JSON.stringify(call.json, keepNumbers);
    const headers = defined({
      authorization: `Bearer ${this.#apiKey}`,
      'content-type':
        body === undefined ? undefined : call.text === undefined ? 'application/json' : 'application/yaml',
      'idempotency-key': call.idempotencyKey,
      ...call.headers,
    });
    const parameters = new URLSearchParams(defined(call.query ?? {}));
    for (const [name, value] of call.repeated ?? []) parameters.append(name, value);
    const query = parameters.toString();
    const response = await fetch(this.#url + path + (query && `?${query}`), {
      method,
      headers,
      body,
      signal: call.signal,
    }).catch((error: unknown) => this.#broke(error, call));
    if (response.ok) return response;
    if (response.headers.get('content-type')?.startsWith('application/problem+json')) {
      const problem: Problem = JSON.parse(await response.text());
      throw new ApiError(response.status, problem);
    }
    await response.body?.cancel();
    const detail = `${this.#url} answered HTTP ${response.status}, which did not come from Belay.`;
    throw new ApiError(response.status, { code: 'unreachable', detail });
  }

  async json<Reply>(method: string, path: string, call?: Call): Promise<Reply> {
    const reply: Reply = JSON.parse(await this.#read(await this.send(method, path, call), call));
    return reply;
  }

  /** Every item of a list, fetching each page when the one before it is used up. */
  async *list<Item>(path: string, call: Call = {}): AsyncGenerator<Item> {
    for (let after: string | undefined, first = true; first || after !== undefined; first = false) {
      const response: Response = await this.send('GET', path, { ...call, query: { ...call.query, after } });
      const next = /<([^>]*)>; rel="next"/.exec(response.headers.get('link') ?? '')?.[1];
      after = next === undefined ? undefined : (new URL(next, 'http://belay').searchParams.get('after') ?? undefined);
      const items: Item[] = JSON.parse(await this.#read(response, call));
      yield* items;
    }
  }

  #read(response: Response, call?: Call): Promise<string> {
    return response.text().catch((error: unknown) => this.#broke(error, call));
  }

  #broke(error: unknown, call?: Call): never {
    if (call?.signal?.aborted) throw error;
    const reason = messageOf(error instanceof Error && error.cause ? error.cause : error);
    throw new BelayError('unreachable', `Cannot reach Belay at ${this.#url}: ${reason}`, { cause: error });
  }
}

/** `JSON.stringify` would send NaN and Infinity as null, and throws at a BigInt. */
function keepNumbers(key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return readNumber(String(value));
  if (typeof value !== 'number' || Number.isFinite(value)) return value;
  throw new BelayError(
    'bad_usage',
    `${JSON.stringify(key)} is ${value}, which JSON cannot hold. Give a finite number.`,
  );
}

/**
 * Escapes an id for use as one segment of a path. "", "." and ".." are refused: URLs drop them however they are
 * escaped, and the request would reach another route.
 */
export function segment(id: string): string {
  if (['', '.', '..'].includes(id)) throw new BelayError('bad_usage', `${JSON.stringify(id)} is not an id.`);
  return encodeURIComponent(id.toWellFormed());
}

function defined(values: Readonly<Record<string, string | number | boolean | undefined>>): [string, string][] {
  return Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
}
