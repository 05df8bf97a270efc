import type { Failure } from '@belay/engine';

const HIDDEN = '[hidden]';
/** As in `The service "Stock" at http://stock:8080 answered`. */
const NAMED_ORIGIN = /(?<=") at (https?:\/\/[^\s/]*[^\s/.,:])/g;
const SERVER_OUTPUT = / Its standard error ended with:[^]*/;
const NETWORK_REASON = /(?<=cannot be reached) \(.*\)\. Check that it is running, and its url(?=\.)/;
/** What follows these is the other side's own answer, which a caller needs in order to mend its call. */
const OWN_WORDS = / answered HTTP [45]\d\d: /;
const PLACE =
  /\b[a-z]{2,10}:\/\/[^\s"')]*[^\s"').,]|(?<=proxy at )\S+|(?<![^\s"'(])(?:[A-Z]:)?(?:[/\\][^\s"'/\\):]+){2,}/g;
/** Their messages are written for the caller, by the tool, an operator or an approver. */
const FOR_THE_CALLER = new Set(['tool_error', 'service_error', 'task_failed', 'denied', 'rejected']);

/**
 * A run's failure as a toolset's caller gets it: what happened and to which server, but not where that server is, what it
 * printed, or the paths of its files. The run keeps the whole message for operators.
 */
export function shownFailure(failure: Failure): Failure {
  const origins = [...failure.message.matchAll(NAMED_ORIGIN)].flatMap(([, origin]) => origin ?? []);
  let message = failure.message.replace(NAMED_ORIGIN, '').replace(SERVER_OUTPUT, '').replace(NETWORK_REASON, '');
  for (const origin of new Set(origins)) message = message.replaceAll(origin, HIDDEN);
  if (FOR_THE_CALLER.has(failure.code)) return { ...failure, message };
  const end = OWN_WORDS.exec(message)?.index ?? message.length;
  return { ...failure, message: message.slice(0, end).replace(PLACE, HIDDEN) + message.slice(end) };
}
