/** When a queue's entries go out one by one, when they are gathered, and how long the queue waits after a message. */
import type { MessageQueue } from '@belay/store';

const FIRST_WAIT_MS = 5000;
const LONGEST_WAIT_MS = 900_000;
const QUESTIONS_SENT_SINGLY = 20;

export interface Pacing {
  /** This many messages in a row need no wait. */
  readonly burst: number;
  /** The most entries in one message. */
  readonly most: number;
}

export function pacingOf(type: 'email' | 'slack', topic: MessageQueue['topic']): Pacing {
  if (topic === 'failures') return { burst: 0, most: 5000 };
  if (topic === 'outcomes') return { burst: 0, most: type === 'email' ? 250 : 1000 };
  // A digest by mail has a link for each item. In Slack a button must stand beside its own arguments.
  return type === 'email' ? { burst: QUESTIONS_SENT_SINGLY, most: 250 } : { burst: Infinity, most: 1 };
}

/** How many of the waiting entries the next message tells of. */
export function sizeOfMessage({ burst }: Pacing, streak: number, waiting: number): number {
  return streak + waiting <= burst ? 1 : waiting;
}

/** The wait doubles for as long as entries keep coming. It starts again once none has come for twice that long. */
export function afterMessage({ burst, most }: Pacing, streak: number, size: number) {
  if (burst === Infinity) return { waitMs: 0, streak: 0, streakMs: 0 };
  // Once there has been a digest, the flood is not given another burst.
  const position = size > 1 ? Math.max(streak, burst) : streak;
  const waitMs = position < burst ? 0 : Math.min(FIRST_WAIT_MS * 2 ** (position - burst), LONGEST_WAIT_MS);
  const streakMs = 2 * Math.max(waitMs, FIRST_WAIT_MS);
  // A full message leaves entries that have had their wait already.
  return size === most ? { waitMs: 0, streak: position, streakMs } : { waitMs, streak: position + 1, streakMs };
}
