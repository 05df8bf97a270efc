import type { IncomingMessage } from 'node:http';
import type { CallOutcome } from '@belay/engine';
import { resultBody } from '../http/bounded-body.ts';
import { readErrorBody } from '../http/error-body.ts';
import { explainDelivery } from '../http/explain-delivery.ts';
import { errorOutcome, limitResult, resultTooLarge } from '../results/result-limit.ts';
import { parseExactly } from '../results/text-value.ts';

/** Rejects if the connection breaks in the middle of a result. */
export async function readAnswer(incoming: IncomingMessage, source: string, resultBytes: number): Promise<CallOutcome> {
  const status = incoming.statusCode ?? 500;
  const answered = `${source} answered HTTP ${status}`;
  const type = incoming.headers['content-type']?.toLowerCase() ?? '';
  const failure = await explainDelivery(incoming, answered, 'services');
  if (failure) {
    incoming.destroy();
    return failure;
  }
  if (status >= 400) {
    const { reason } = await readErrorBody(incoming);
    return errorOutcome('service_error', reason || `${answered}, and gave no reason.`);
  }
  const text = await resultBody(incoming, resultBytes);
  if (text === undefined) return resultTooLarge(source, resultBytes);
  if (text.trim() === '') return { kind: 'result', value: null };
  const value = parseExactly(text);
  if (value !== undefined) return limitResult(value, source, resultBytes);
  if (type.includes('json')) return { kind: 'interrupted', message: `${answered} with JSON that cannot be read.` };
  return limitResult(text, source, resultBytes);
}
