/** The work item that holds a call until someone has given the OAuth consent that it lacks. */
import type { JsonObject } from '@belay/workflow-model';
import type { MissingConsent } from '../events.ts';
import { REFUSAL_ANSWER } from '../work-items.ts';
import type { Call } from './call-state.ts';
import { targetName } from './targets.ts';

export function askForConsent({ interpreter, frame, progress }: Call, consent: MissingConsent, reason: string): void {
  const { server, user, generation } = consent;
  interpreter.openItem(
    frame,
    {
      kind: 'authorization',
      prompt:
        progress.target.kind === 'model'
          ? `The agent waits for consent to use "${server}", which it has among its tools.`
          : `The call to ${targetName(progress.target)} waits for consent to use "${server}".`,
      data: { server, reason },
      schema: REFUSAL_ANSWER,
      approvers: null,
      consent: { server, user, generation },
    },
    { progress: { ...progress, phase: 'authorizing' }, wakeAt: undefined },
  );
}

/** The call as it goes on, or undefined if the person declined. Preparing it shows whether there is a consent now. */
export function afterConsentAnswer(call: Call, answer: JsonObject, by: string, comment: string): Call | undefined {
  const { interpreter, frame, progress } = call;
  // A task's timeout starts again, as it does with each answer.
  if (answer.approved !== false)
    return { ...call, progress: { ...progress, task: progress.task && { deadline: null, misses: 0 } } };
  const message = `${by} declined the consent that the call to ${targetName(progress.target)} needs${comment}`;
  const mayHaveRun = progress.doubt !== null || progress.task !== undefined;
  interpreter.fail(frame, 'consent_declined', message, mayHaveRun ? 'unknown' : undefined);
  return undefined;
}
