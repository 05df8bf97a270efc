import {
  asText,
  BelayError,
  isJsonList,
  isJsonObject,
  type Json,
  type JsonObject,
  parseDuration,
  parseMoment,
  type WaitBlock,
  type WaitItem,
  weigh,
} from '@belay/workflow-model';
import { APPROVAL_ANSWER } from '../answer-schemas.ts';
import { takeHandedAnswer } from '../item-handoff.ts';
import type { ItemRequest } from '../records.ts';
import { recallWait, reuse } from '../retry/recall.ts';
import type { Frame } from '../state.ts';
import type { BlockModule, Turn } from '../turn.ts';

export const wait: BlockModule<WaitBlock, object> = {
  showsInput: true,

  enter(turn, block, frame) {
    const wakeAt = wakeTime(turn, block, frame);
    const until: JsonObject = wakeAt === undefined ? {} : { until: new Date(wakeAt).toISOString() };
    const request = block.item && itemRequest(turn, block.item, frame);
    turn.begin(frame, request ? { prompt: request.prompt, data: request.data, ...until } : until);
    const earlier = recallWait(turn, frame, request);
    if (earlier) reuse(turn, frame, earlier);
    else if (request) turn.openItem(frame, request, { progress: {}, wakeAt });
    else turn.update(frame, { progress: {}, wakeAt: wakeAt ?? turn.now, working: true });
  },

  childEnded: takeHandedAnswer,

  signalled(turn, block, frame, signal) {
    if (signal.type === 'item_answered') {
      const { output, by } = signal;
      turn.state.bytes += weigh(output);
      const signed = block.item?.kind === 'approval' && isJsonObject(output);
      turn.succeed(frame, signed ? { ...output, by, at: new Date(turn.now).toISOString() } : output);
    } else if (signal.type === 'timer_fired') {
      turn.closeItem(frame, 'expired');
      if (block.item) turn.fail(frame, 'timed_out', 'Nobody answered in time.');
      else turn.succeed(frame, null);
    }
  },
};

function itemRequest(turn: Turn, item: WaitItem, frame: Frame): ItemRequest {
  const computed = item.computedSchema && turn.compute(frame, item.computedSchema);
  return {
    kind: item.kind,
    prompt: asText(turn.compute(frame, item.prompt)),
    data: item.data ? turn.compute(frame, item.data) : null,
    schema: isJsonObject(computed) ? computed : (item.schema ?? (item.kind === 'approval' ? APPROVAL_ANSWER : {})),
    approvers: item.approvers ? approversIn(turn.compute(frame, item.approvers)) : null,
  };
}

/** A list that came out empty must not open the item to everyone. */
function approversIn(value: Json): string[] {
  const listed = (isJsonList(value) ? value : [value]).flatMap((entry) => (isJsonList(entry) ? entry : [entry]));
  const names = listed.filter((name) => name !== null && name !== '').map(asText);
  if (names.length === 0)
    throw new BelayError('no_approvers', 'The list of approvers is empty, so nobody could answer.');
  return names;
}

function wakeTime(turn: Turn, block: WaitBlock, frame: Frame): number | undefined {
  if (block.after) {
    const value = turn.compute(frame, block.after);
    const ms = parseDuration(value);
    if (ms !== undefined) return turn.now + ms;
    throw new BelayError(
      'bad_duration',
      `${JSON.stringify(value)} is not a duration. Give seconds, or text such as "5 minutes".`,
    );
  }
  if (!block.until) return undefined;
  const value = turn.compute(frame, block.until);
  const at = parseMoment(value);
  if (at !== undefined) return Math.max(at, turn.now);
  throw new BelayError(
    'bad_time',
    `${JSON.stringify(value)} is not a time with a zone, such as "2030-01-31T09:00:00Z".`,
  );
}
