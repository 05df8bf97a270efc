import type { CallRequest, Connector, PreparedCall, RunStore } from '@belay/runtime';
import { type CallTarget, messageOf } from '@belay/workflow-model';

const UNNAMED_MASK = '[secret]';
/** The calls that would take a mask for the value. A child run's calls are checked when it makes them. */
const CHECKED: ReadonlySet<CallTarget['kind']> = new Set(['tool', 'service', 'search', 'a2a', 'handoff']);
/** The run's lease was checked just before the call, so after a slower look it is tried again rather than sent. */
const LONGEST_LOOK_MS = 1000;

const REFUSAL = `The call was not made, since its arguments hold ${UNNAMED_MASK}, which Belay 0.1 stored in place of a value without the name of its variable. If that value is no secret, list the variable under not_secrets in belay.yaml, and retry the run from the step that gave it. If the call needs the secret, write \${env:NAME} in a graph's params.`;

/**
 * Runs that 0.1 stored hold masks with no name, which a user's own text can spell too. That text is refused only in a
 * run that can have got it from the result of a call in such a run.
 */
export function refusingUnnamedMasks(connector: Connector, store: Pick<RunStore, 'hasUnnamedMask'>): Connector {
  return {
    ...connector,
    async prepare(target, caller, signal) {
      const prepared = await connector.prepare(target, caller, signal);
      if (prepared.kind !== 'prepared' || !CHECKED.has(target.kind)) return prepared;
      const send: PreparedCall['send'] = async (request) => {
        if (!spellsMask(request)) return prepared.send(request);
        const askedAt = performance.now();
        try {
          if (await store.hasUnnamedMask(caller)) return { kind: 'refused', code: 'masked_value', message: REFUSAL };
        } catch (error) {
          return { kind: 'not_sent', message: messageOf(error) };
        }
        if (performance.now() - askedAt < LONGEST_LOOK_MS) return prepared.send(request);
        return { kind: 'not_sent', message: 'The database answered too slowly for the call to be sent.' };
      };
      return { ...prepared, send };
    },
  };
}

/** A call that resumes has sent its arguments already. */
function spellsMask({ arguments: values, resume }: CallRequest): boolean {
  return resume === undefined && JSON.stringify(values).includes(UNNAMED_MASK);
}
