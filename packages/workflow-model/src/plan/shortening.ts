import { isJsonObject, type Json } from '../values/json.ts';

/**
 * A point in a whole conversation: before the turn `turn` of the answer to the message `message`. Both count from 0, and
 * messages from the first that `past` ever held.
 */
export type ConversationPlace = { readonly message: number; readonly turn: number };

/**
 * What a model is no longer sent of a conversation that has outgrown it. It starts as `{}`. A thread keeps it between
 * steps, and need not load the messages before `summarised.message`.
 */
export type Shortening = {
  /** The tools' results before this place are replaced by notes. */
  readonly dropped?: ConversationPlace;
  /** All before this place is replaced by `summary`. */
  readonly summarised?: ConversationPlace;
  readonly summary?: string;
  /** How far the summary must reach before the next turn is taken. */
  readonly summarise_to?: ConversationPlace | null;
  /** The model of a list for which a turn was put off. It is asked first when the turn is taken up again. */
  readonly model?: string | null;
  /** By `provider/model`. */
  readonly learnt?: Readonly<Record<string, LearntWindow>>;
};

/** What a model's replies have shown of how much it takes. */
export type LearntWindow = {
  /** Its `context_window` at the time. If the operator changes that, the rest is forgotten. */
  readonly configured: number | null;
  /** The window that an error of the provider named, or at whose end it cut an answer. */
  readonly stated?: number;
  /** Belay's estimate of the smallest request that was too long. */
  readonly refused?: number;
  /** The latest request's tokens, as Belay estimated them and as the provider counted them. */
  readonly measured?: { readonly estimate: number; readonly tokens: number };
};

/** What a part of the step `step` did to shorten a conversation, if it is a drop, a summary or a postponed turn. */
export function describeShortening(step: string, path: string, output: Json | undefined): string | undefined {
  const [, part] = /\/(drop|summary|turn)(?:#\d+)?$/.exec(path) ?? [];
  // A step of the workflow may have such a name too.
  if (part === undefined || part === step) return undefined;
  const said = isJsonObject(output) ? output.postponed : output;
  return typeof said === 'string' ? said : undefined;
}
