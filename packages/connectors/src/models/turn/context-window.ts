import type { LearntWindow, Shortening } from '@belay/workflow-model';
import { TOKENS_PER_IMAGE } from '../media.ts';

export const BYTES_PER_TOKEN = 4;

/** Belay's own estimate, in which all sizes here are given. */
export function sizeOf(text: string, images: readonly unknown[] = []): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN) + images.length * TOKENS_PER_IMAGE;
}

/** Tokens for each estimated one, in text that no provider has counted yet. JSON and code are denser than prose. */
const [LEAST_DENSITY, MOST_DENSITY] = [1.25, 2];
/** If an error names no window, it is taken to be this share of the size that was refused. */
const SHARE_OF_REFUSED = 0.75;
/** With less room than this nothing useful could be kept. */
const LEAST_ROOM = 50;
/** An answer that the window has cut ends at least this far into it. */
const NEARLY_FULL = 0.9;
const STATED_WINDOW =
  /(?:maximum (?:context|prompt|model) length (?:is|of) |tokens allowed \(|context size \()(\d{3,9})|(?:> |with )(\d{3,9}) maximum/i;

/** How much one model takes, by its settings and by what this conversation has learnt. */
export class ContextWindow {
  readonly model: string;
  readonly #all: NonNullable<Shortening['learnt']>;
  #known: LearntWindow;

  constructor(model: string, configured: number | undefined, context: Shortening | undefined) {
    this.model = model;
    this.#all = context?.learnt ?? {};
    const known = this.#all[model];
    this.#known = known?.configured === (configured ?? null) ? known : { configured: configured ?? null };
  }

  /** The size that fits beside `fixed`, with the answer. It is infinite while nothing is known. */
  roomBeside(fixed: number): number {
    const { refused = Infinity, measured = { estimate: 0, tokens: 0 } } = this.#known;
    const window = this.#tokens();
    // A count below the estimate is not trusted: some servers leave out cached tokens, or cut the request silently.
    const counted = Math.max(measured.tokens, measured.estimate);
    const density = Math.min(MOST_DENSITY, Math.max(LEAST_DENSITY, counted / (measured.estimate || 1)));
    const limit =
      window < counted ? (window * measured.estimate) / counted : measured.estimate + (window - counted) / density;
    return Math.floor(Math.min(limit - fixed, (refused - fixed) * SHARE_OF_REFUSED));
  }

  /**
   * The same, unless `fixed` seems to leave no room. It may count for less than its estimate, as small images do, so
   * then only the provider's refusals decide. If they leave none either, the conversation is sent as it is.
   */
  usefulRoomBeside(fixed: number): number {
    const byRefusals = Math.floor(((this.#known.refused ?? Infinity) - fixed) * SHARE_OF_REFUSED);
    return [this.roomBeside(fixed), byRefusals].find((room) => room >= LEAST_ROOM) ?? Infinity;
  }

  /** Whether a request and its answer, of so many tokens together, may have reached the end of the window. */
  mayEndAt(tokens: number): boolean {
    const window = this.#tokens();
    return window === Infinity || tokens >= window * NEARLY_FULL;
  }

  /** `sign` is the provider's error, or the count of tokens at which it cut the answer. */
  noteRefusal(size: number, sign: string | number): void {
    const [, before, after] = STATED_WINDOW.exec(String(sign)) ?? [];
    const stated = typeof sign === 'number' ? sign : Number(before ?? after ?? 0);
    const refused = Math.min(size, this.#known.refused ?? size);
    this.#known = { ...this.#known, refused, ...(stated > 0 && { stated }) };
  }

  noteReply(estimate: number, tokens: number): void {
    const { configured, refused = Infinity } = this.#known;
    // The server has been given a larger window.
    if (estimate >= refused) this.#known = { configured };
    if (tokens > 0 && (configured ?? this.#known.stated))
      this.#known = { ...this.#known, measured: { estimate, tokens } };
  }

  toKeep(): Pick<Shortening, 'learnt'> {
    const isEmpty = Object.keys(this.#known).length === 1 && !Object.hasOwn(this.#all, this.model);
    return isEmpty ? {} : { learnt: { ...this.#all, [this.model]: this.#known } };
  }

  #tokens(): number {
    return Math.min(this.#known.configured ?? Infinity, this.#known.stated ?? Infinity);
  }
}
