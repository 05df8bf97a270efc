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
import { shortest, termsOf } from '../approval-rules.ts';
import type { BlockModule, Interpreter } from '../interpreter.ts';
import { handleHandoffEnd } from '../item-handoff.ts';
import type { ItemRequest } from '../records.ts';
import { endWithReuse, reusableWaitEnd } from '../retry/apply-reuse.ts';
import type { Frame } from '../state.ts';
import { APPROVAL_ANSWER } from '../work-items.ts';

export const wait: BlockModule<WaitBlock, object> = {
  showsInput: true,

  enter(interpreter, block, frame) {
    const timeoutMs = block.item?.approvals && shortest(block.item.approvals, 'timeoutMs');
    const wakeAt = timeoutMs === undefined ? wakeTime(interpreter, block, frame) : interpreter.now + timeoutMs;
    const until: JsonObject = wakeAt === undefined ? {} : { until: new Date(wakeAt).toISOString() };
    const request = block.item && itemRequest(interpreter, block.item, frame);
    interpreter.begin(frame, request ? { prompt: request.prompt, data: request.data, ...until } : until);
    const earlier = reusableWaitEnd(interpreter, frame, request);
    if (earlier) endWithReuse(interpreter, frame, earlier);
    else if (request) interpreter.openItem(frame, request, { progress: {}, wakeAt });
    else interpreter.update(frame, { progress: {}, wakeAt: wakeAt ?? interpreter.now, working: true });
  },

  childEnded: handleHandoffEnd,

  signalled(interpreter, block, frame, signal) {
    if (signal.type === 'item_answered') {
      const { output, by, approvals = [], staysOpen } = signal;
      if (staysOpen) return;
      const listed = block.item?.approvals && { approvers: approvals.map((approval) => approval.by) };
      interpreter.state.bytes += weigh(output);
      const signed = block.item?.kind === 'approval' && isJsonObject(output);
      interpreter.succeed(
        frame,
        signed ? { ...output, by, at: new Date(interpreter.now).toISOString(), ...listed } : output,
      );
    } else if (signal.type === 'timer_fired') {
      interpreter.closeItem(frame, 'expired');
      if (block.item) interpreter.fail(frame, 'timed_out', 'Nobody answered in time.');
      else interpreter.succeed(frame, null);
    }
  },
};

function itemRequest(interpreter: Interpreter, item: WaitItem, frame: Frame): ItemRequest {
  const computed = item.computedSchema && interpreter.compute(frame, item.computedSchema);
  const request = {
    kind: item.kind,
    prompt: asText(interpreter.compute(frame, item.prompt)),
    data: item.data ? interpreter.compute(frame, item.data) : null,
    schema: isJsonObject(computed) ? computed : (item.schema ?? (item.kind === 'approval' ? APPROVAL_ANSWER : {})),
    approvers: item.approvers ? approversIn(interpreter.compute(frame, item.approvers)) : null,
  };
  const { approvers } = request;
  const rules = item.approvals?.map((rule) => (approvers ? { ...rule, approvers } : rule));
  return rules ? { ...request, ...termsOf(rules) } : request;
}

/**
 * The approvers' names. An empty list fails the step, because treating it as no restriction would let anyone answer.
 */
function approversIn(value: Json): string[] {
  const listed = (isJsonList(value) ? value : [value]).flatMap((entry) => (isJsonList(entry) ? entry : [entry]));
  const names = listed.filter((name) => name !== null && name !== '').map(asText);
  if (names.length === 0)
    throw new BelayError('no_approvers', 'The list of approvers is empty, so nobody could answer.');
  return names;
}

export function wakeTime(
  interpreter: Interpreter,
  block: Pick<WaitBlock, 'after' | 'until'>,
  frame: Frame,
): number | undefined {
  if (block.after) {
    const value = interpreter.compute(frame, block.after);
    const ms = parseDuration(value);
    if (ms !== undefined) return interpreter.now + ms;
    throw new BelayError(
      'bad_duration',
      `${JSON.stringify(value)} is not a duration. Give seconds, or text such as "5 minutes".`,
    );
  }
  if (!block.until) return undefined;
  const value = interpreter.compute(frame, block.until);
  const at = parseMoment(value);
  if (at !== undefined) return Math.max(at, interpreter.now);
  throw new BelayError(
    'bad_time',
    `${JSON.stringify(value)} is not a time with a zone, such as "2030-01-31T09:00:00Z".`,
  );
}
