// A request's messages, turns and results, as a model is shown them before anything is shortened.
import { type Json, jsonEquals, type ToolOutcome, type TurnRequest, type TurnResult } from '@belay/workflow-model';
import { type Image, leftOut, takeMedia, takeMediaFromText } from '../media.ts';
import type { ToolResult } from '../wire/conversation.ts';

/** A user's message with the turns that answer it. */
export interface ShownMessage {
  /** Its number in the whole conversation. */
  readonly number: number;
  readonly prompt: string;
  readonly images: readonly Image[];
  readonly turns: readonly ShownTurn[];
}

export interface ShownTurn {
  readonly turn: TurnResult;
  readonly results: readonly ShownResult[];
}

export interface ShownResult extends ToolResult {
  /** What stands in for `text` once the result is dropped. */
  readonly note: string;
}

/** Every tool call needs a result, or providers refuse the whole conversation. */
const NOT_MADE: ToolOutcome = { error: 'The call was not made.' };
const LONGEST_EDIT_IN_NOTE = 500;

/** The messages that are not yet summarised. The last is the task. */
export function shownMessages(request: TurnRequest, mostBytes: number, takesImages: boolean): ShownMessage[] {
  // Images that will not be sent must take no room.
  const seen = <Part extends Pick<ToolResult, 'text' | 'images'>>(part: Part): Part => {
    const notes = takesImages ? [] : (part.images ?? []).map((_, index) => leftOut(index));
    return notes.length === 0 ? part : { ...part, text: part.text + notes.join(''), images: [] };
  };
  const { past = [], past_skipped: skipped = 0, context } = request;
  const first = Math.min(past.length, Math.max(0, (context?.summarised?.message ?? 0) - skipped));
  return [...past.slice(first), request].map(({ prompt, history }, index) => {
    const { text, images } = seen(takeMediaFromText(prompt));
    const turns = history.map(({ turn, outcomes }) => ({
      turn,
      results: resultsOf(turn, outcomes, mostBytes).map(seen),
    }));
    return { number: skipped + first + index, prompt: text, images, turns };
  });
}

function resultsOf(turn: TurnResult, outcomes: readonly ToolOutcome[], mostBytes: number): ShownResult[] {
  return turn.tool_calls.map(({ id, name, arguments: asked }, index) => {
    const outcome = outcomes[index] ?? NOT_MADE;
    const isError = 'error' in outcome;
    // Most wire formats have no mark for an error, so the text itself says so.
    const { value, images } = takeMedia('error' in outcome ? `Error: ${outcome.error}` : outcome.value);
    const edited = editOf(outcome, asked, images);
    const text = noteOfEdit(edited, mostBytes) + truncate(textOf(value), mostBytes);
    const note = `${noteOfEdit(edited, LONGEST_EDIT_IN_NOTE)}[This ${isError ? 'error' : 'result'} was dropped to save room.]`;
    return { id, name, text, images, isError, note };
  });
}

/** The arguments, if an approver changed them. Their images join those of the result. */
function editOf({ edited_arguments: edited }: ToolOutcome, asked: Json, images: Image[]): Json | undefined {
  return edited === undefined || jsonEquals(edited, asked) ? undefined : takeMedia(edited, images).value;
}

/**
 * Tells the model that an approver changed its call's arguments. Otherwise it would report, say, the amount that it
 * asked for and not the one that was paid.
 */
function noteOfEdit(edited: Json | undefined, mostBytes: number): string {
  if (edited === undefined) return '';
  return `[An approver changed the arguments. The call used these in place of yours: ${truncate(JSON.stringify(edited), mostBytes)}]\n`;
}

function textOf(value: Json): string {
  return typeof value === 'string' && value !== '' ? value : JSON.stringify(value);
}

export function truncate(text: string, mostBytes: number): string {
  const bytes = Buffer.byteLength(text);
  if (bytes <= mostBytes) return text.toWellFormed();
  // As a stream, the decoder holds back a character that the cut has split.
  const start = new TextDecoder().decode(Buffer.from(text.slice(0, mostBytes)).subarray(0, mostBytes), {
    stream: true,
  });
  return `${start}\n[Truncated: this is the first ${Buffer.byteLength(start)} of ${bytes} bytes. Ask the tool for less to see the rest.]`;
}
