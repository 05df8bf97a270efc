import { excerpt } from '@belay/engine';
import type { Model } from '@belay/runtime';
import { errorCode, messageOf, parseJson } from '@belay/workflow-model';
import { type Failure, FailureError, failureIn } from '../../failure.ts';
import { httpAddress } from '../../http/http-address.ts';
import { type HttpResponse, NeverSent } from '../../http/http-client.ts';
import { readErrorBody, retryAfterMs, streamedBody } from '../../http/read-response.ts';
import type { ModelContext } from '../model-context.ts';
import { withExactArguments } from './exact-arguments.ts';
import { brokenOff, describeProvider, errorIn, explainError, type ProviderError } from './explain-error.ts';

/** A stream wraps each token in an event of some hundred bytes, so this is far above any model's longest answer. */
const LONGEST_RESPONSE = 128 * 2 ** 20;
const LONGEST_DETAIL = 300;
const LONGEST_ERROR_BODY = 2 ** 16;

/** One request to a provider. What goes wrong in HTTP is noted here, because each SDK wraps it in its own way. */
export class Exchange {
  readonly #context: ModelContext;
  readonly #model: Model;
  readonly #namedBy: string;
  #failure: Failure | undefined;
  #rejection = '';

  constructor(context: ModelContext, model: Model, namedBy: string) {
    this.#context = context;
    this.#model = model;
    this.#namedBy = namedBy;
  }

  /** For the SDK, which reads nothing but UTF-8 and rounds long numbers. It gets the reply with both put right. */
  readonly fetch = async (address: string | URL | Request, init: RequestInit = {}): Promise<Response> => {
    const incoming = await this.#open(address, init);
    const body = ReadableStream.from(withExactArguments(this.#text(incoming))).pipeThrough(new TextEncoderStream());
    return new Response(body, { headers: { 'content-type': incoming.headers['content-type'] ?? '' } });
  };

  /** The text of the reply, as it arrives. */
  async *read(address: string | URL | Request, init: RequestInit): AsyncGenerator<string> {
    yield* this.#text(await this.#open(address, init));
  }

  /** All that the provider said in its error, if it gave one. */
  get rejection(): string {
    return this.#rejection;
  }

  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  explainAnswer(error: ProviderError): Failure {
    this.#rejection = error.text;
    return explainError(this.#model, error, this.#namedBy);
  }

  explain(error: unknown): Failure {
    const source = describeProvider(this.#model);
    const known = this.#failure ?? failureIn(error);
    if (known) return known;
    if (error instanceof NeverSent) {
      const message = `${source} cannot be reached (${error.message}). Check that it is running, and its base_url.`;
      return { kind: 'not_sent', message };
    }
    return brokenOff(this.#model, errorCode(error) ?? excerpt(messageOf(error), LONGEST_DETAIL));
  }

  /** Rejects on any status but success, and follows no redirect. */
  async #open(address: string | URL | Request, init: RequestInit): Promise<HttpResponse> {
    try {
      const incoming = await this.#send(address instanceof Request ? address.url : address.toString(), init);
      const { status } = incoming;
      if (status >= 300) {
        const said = await readErrorBody(incoming);
        throw new FailureError(this.explainAnswer({ status, ...said, retryAfterMs: retryAfterMs(incoming.headers) }));
      }
      if (incoming.headers['content-type']?.includes('html')) {
        incoming.body.destroy();
        const message = `${describeProvider(this.#model)} answered with a web page. Check its base_url, which often ends in /v1.`;
        throw new FailureError({ kind: 'refused', code: 'model_error', message });
      }
      return incoming;
    } catch (error) {
      throw this.#note(error);
    }
  }

  #send(address: string, init: RequestInit): Promise<HttpResponse> {
    const { name, apiKey, headers: own, query = {} } = this.#model.provider;
    const given = new Headers(init.headers);
    // The SDKs insist on a key, and would otherwise send this provider another's from the environment.
    if (apiKey === undefined)
      for (const header of ['authorization', 'x-api-key', 'x-goog-api-key']) given.delete(header);
    const written = { url: address, headers: { ...Object.fromEntries(given), 'user-agent': 'belay', ...own } };
    const { url, headers } = httpAddress(written, `The provider "${name}"`, `models.providers.${name} in belay.yaml`);
    for (const [key, value] of Object.entries(query)) url.searchParams.set(key, value);
    return this.#context.client.request(url, { ...init, headers });
  }

  async *#text(incoming: HttpResponse): AsyncGenerator<string> {
    try {
      yield* this.#bounded(incoming);
    } catch (error) {
      throw this.#note(error);
    }
  }

  async *#bounded(incoming: HttpResponse): AsyncGenerator<string> {
    let start = '';
    let bytes = 0;
    for await (const text of streamedBody(incoming)) {
      bytes += Buffer.byteLength(text);
      if (bytes > LONGEST_RESPONSE) {
        const message = `${describeProvider(this.#model)} sent more than ${LONGEST_RESPONSE} bytes in one answer.`;
        throw new FailureError({ kind: 'refused', code: 'limit_exceeded', message });
      }
      if (bytes <= LONGEST_ERROR_BODY) start += text;
      yield text;
    }
    const said = errorIn(parseJson(start));
    if (said) throw new FailureError(this.explainAnswer(said));
  }

  #note(error: unknown): FailureError {
    this.#failure = this.explain(error);
    return new FailureError(this.#failure);
  }
}
