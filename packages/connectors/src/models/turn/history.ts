import { type Json, jsonEquals, type ToolOutcome, type TurnRequest } from '@belay/workflow-model';
import type { Conversation } from '../wire/conversation.ts';

/** Every tool call needs a result, or providers refuse the whole conversation. */
const NOT_MADE: ToolOutcome = { error: 'The call was not made.' };

export function earlierTurns(history: TurnRequest['history'], mostBytes: number): NonNullable<Conversation['earlier']> {
  return history.map(({ turn, outcomes }) => ({
    messages: turn.messages,
    results: turn.tool_calls.map(({ id, name, arguments: asked }, index) => {
      const outcome = outcomes[index] ?? NOT_MADE;
      const text = noteOfEdit(outcome, asked, mostBytes) + cut(textOf(outcome), mostBytes);
      return { id, name, text, isError: 'error' in outcome };
    }),
  }));
}

/** Without it the model would tell the user of the amount that it asked for, and not of the one that was paid. */
function noteOfEdit({ edited_arguments: edited }: ToolOutcome, asked: Json, mostBytes: number): string {
  if (edited === undefined || jsonEquals(edited, asked)) return '';
  return `[An approver changed the arguments. The call used these in place of yours: ${cut(JSON.stringify(edited), mostBytes)}]\n`;
}

/** Most wire formats have no mark for an error, so the text itself says so. */
function textOf(outcome: ToolOutcome): string {
  if ('error' in outcome) return `Error: ${outcome.error}`;
  return typeof outcome.value === 'string' && outcome.value !== '' ? outcome.value : JSON.stringify(outcome.value);
}

function cut(text: string, mostBytes: number): string {
  const bytes = Buffer.byteLength(text);
  if (bytes <= mostBytes) return text.toWellFormed();
  // As a stream, the decoder holds back a character that the cut has split.
  const start = new TextDecoder().decode(Buffer.from(text.slice(0, mostBytes)).subarray(0, mostBytes), {
    stream: true,
  });
  return `${start}\n[Truncated: this is the first ${Buffer.byteLength(start)} of ${bytes} bytes. Ask the tool for less to see the rest.]`;
}
