// A stored conversation may have been held with other models, and may hold images. This makes it one that a given model
// takes. What is stored never changes, so a model that comes back finds its own reasoning as it left it.
import { hash } from 'node:crypto';
import type { Model } from '@belay/runtime';
import { isJsonList, isJsonObject, type Json, type JsonObject } from '@belay/workflow-model';
import { nameOf } from '../choose-model.ts';
import { BLIND, type Image, leftOut } from '../media.ts';
import { speaksChatCompletions } from './chat-completions.ts';
import type { Conversation } from './conversation.ts';

type Said = Pick<Conversation, 'prompt' | 'images' | 'earlier'>;
type Turn = NonNullable<Conversation['earlier']>[number];

/** Anthropic takes only small images in a request with more than 20, and Google takes 20 MB in all. */
const MOST_IMAGES = 20;
const MOST_IMAGE_CHARACTERS = 16 * 2 ** 20;

/** Google's stand-in for the signature of a call that another model made. The SDK adds it only on Google's own API. */
const UNSIGNED = { google: { thoughtSignature: 'skip_thought_signature_validator' } };

export function fitConversation(model: Model, conversation: Conversation, takesImages: boolean): Conversation {
  const fitTurn = turnFitter(model, conversation);
  const fitImages = imageFitter(model, conversation, takesImages);
  const fit = ({ prompt, images, earlier = [] }: Said): Said => {
    const opening = fitImages(prompt, images);
    const turns = earlier.map(fitTurn).map((turn) => ({
      ...turn,
      results: turn.results.map((result) => ({ ...result, ...fitImages(result.text, result.images) })),
    }));
    return { prompt: opening.text, images: opening.images, earlier: turns };
  };
  const past = (conversation.past ?? []).map(fit);
  return { ...conversation, past, ...fit(conversation) };
}

/** Oldest first. */
export function imagesIn(conversation: Conversation): Image[] {
  return [...(conversation.past ?? []), conversation].flatMap(({ images = [], earlier = [] }) => [
    ...images,
    ...earlier.flatMap(({ results }) => results.flatMap((result) => result.images ?? [])),
  ]);
}

/** Keeps the newest images that the model takes. The text says which are left out. */
function imageFitter(model: Model, conversation: Conversation, takesImages: boolean) {
  const isBlind = !takesImages || conversation.refuses?.includes('images');
  const isGemini = model.provider.type === 'google' || /gemini/i.test(model.id);
  const reasons = new Map<Image, string>();
  let [count, characters] = [0, 0];
  for (const image of imagesIn(conversation).toReversed()) {
    if (isBlind) reasons.set(image, BLIND);
    else if (isGemini && image.mediaType === 'image/gif') reasons.set(image, 'you cannot be shown this type');
    else if (++count > MOST_IMAGES || (characters += image.base64.length) > MOST_IMAGE_CHARACTERS)
      reasons.set(image, 'only the newest images are shown');
  }
  return (text: string, images: readonly Image[] = []) => {
    const notes = images.flatMap((image, index) => (reasons.has(image) ? [leftOut(index, reasons.get(image))] : []));
    return { text: text + notes.join(''), images: images.filter((image) => !reasons.has(image)) };
  };
}

/**
 * Of another model's turn, only the text and the tool calls are kept: its reasoning, signatures and item ids would be
 * refused. Its calls get ids that every provider takes, which are Mistral's nine letters and digits.
 */
function turnFitter(model: Model, { refuses }: Conversation): (turn: Turn) => Turn {
  const name = nameOf(model);
  const needsSignature = speaksChatCompletions(model) && /gemini-(?![12]\b)/i.test(model.id);
  // Some servers use the same ids in every turn, and Anthropic refuses an id that comes twice.
  const uses = new Map<string, number>();
  return (turn) => {
    if ((turn.model ?? name) === name && !refuses?.includes('signatures')) return turn;
    const ids = new Map<string, string>();
    const renamed = (id: string) => {
      if (!ids.has(id)) {
        uses.set(id, (uses.get(id) ?? 0) + 1);
        ids.set(id, hash('sha256', `${uses.get(id)} ${id}`).slice(0, 9));
      }
      return ids.get(id) ?? id;
    };
    const plain = ({ type, text, toolCallId: id, toolName = '', input }: JsonObject): JsonObject[] => {
      if (type === 'text') return typeof text === 'string' && text.trim() !== '' ? [{ type, text }] : [];
      if (type !== 'tool-call' || typeof id !== 'string') return [];
      const call = { type, toolCallId: renamed(id), toolName, input: isJsonObject(input) ? input : {} };
      return [needsSignature ? { ...call, providerOptions: UNSIGNED } : call];
    };
    // Anthropic wants a message's tool calls after its text.
    const content = turn.messages
      .flatMap(partsOf)
      .flatMap(plain)
      .toSorted((a, b) => Number(a.type === 'tool-call') - Number(b.type === 'tool-call'));
    return {
      ...turn,
      messages: content.length === 0 ? [] : [{ role: 'assistant', content }],
      results: turn.results.map((result) => ({ ...result, id: renamed(result.id) })),
    };
  };
}

function partsOf(message: Json): JsonObject[] {
  const content = isJsonObject(message) ? message.content : undefined;
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return isJsonList(content) ? content.filter(isJsonObject) : [];
}
