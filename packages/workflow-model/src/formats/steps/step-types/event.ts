import { z } from 'zod';
import { quote } from '../../../diagnostics/wording.ts';
import { isLiteral } from '../../../expressions/build.ts';
import { anyValue, word } from '../../../shape/fields.ts';
import { eventAddressFault } from '../../../values/event-address.ts';
import { isJsonObject } from '../../../values/json.ts';
import { baseFields, flowFields } from '../step-fields.ts';
import { type StepType, stepType } from '../step-type.ts';
import { compileTimeout, timeoutFields } from './timeouts.ts';

/** Such as `input.order` or `refund.id`, with its `$` forgotten. */
const LOOKS_LIKE_REFERENCE = /^input\.\w|^[a-z_]\w*\.(?:[\w.]*[._])?id$/i;

const schema = z.strictObject({
  ...baseFields('event'),
  name: word.describe("The event's name."),
  key: anyValue
    .meta({ type: ['string', 'number'] })
    .optional()
    .describe('Takes only an event with this key. Default: any event of the name.'),
  ...timeoutFields,
  timeout: timeoutFields.timeout.describe('How long to wait for the event. Default: for ever.'),
  ...flowFields,
});

const compiled = stepType(schema, (written, step) => {
  const name = step.variables.value(written.name, ['name']);
  const key =
    written.key === undefined || written.key === null ? undefined : step.variables.value(written.key, ['key']);
  const faults = {
    name: isLiteral(name) && eventAddressFault(name.value, undefined),
    key: key && isLiteral(key) && eventAddressFault('any', key.value),
  };
  for (const [field, message] of Object.entries(faults))
    if (message) step.error([field], { code: 'bad_event', message });
  if (key && isLiteral(key) && typeof key.value === 'string' && LOOKS_LIKE_REFERENCE.test(key.value)) {
    step.warn(['key'], {
      code: 'bad_expression',
      message: `${quote(key.value)} is plain text here, so every run would wait for that same key.`,
      hint: `For the value, write ${quote(`$${key.value}`)}.`,
    });
  }
  const { timing, onError } = compileTimeout(step, written);
  return { block: { kind: 'event', ...step.header, name, ...(key && { key }), ...timing }, onError };
});

export const event: StepType = {
  schema,
  lower(step, written) {
    // Elsewhere a null counts as left out. Here that would make the step take the events of every key.
    if (isJsonObject(written) && written.key === null) {
      const hint = 'To take any event of the name, leave it out.';
      step.error(['key'], { code: 'bad_event', message: '"key" is empty.', hint }, 'key');
    }
    return compiled.lower(step, written);
  },
};
