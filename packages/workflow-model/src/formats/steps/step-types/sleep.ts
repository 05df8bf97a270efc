import { z } from 'zod';
import { isLiteral } from '../../../expressions/build.ts';
import { duration, word } from '../../../shape/fields.ts';
import { parseMoment } from '../../../values/times.ts';
import { baseFields, flowFields } from '../step-fields.ts';
import { stepType } from '../step-type.ts';
import { compileDuration, durationField } from './timeouts.ts';

const schema = z.strictObject({
  ...baseFields('sleep'),
  duration: durationField.describe('Seconds, or text such as "5 minutes".'),
  until: word.optional().describe('An ISO 8601 time with its zone.'),
  ...flowFields,
});

export const sleep = stepType(schema, (written, step) => {
  const after = compileDuration(step, written.duration, 'duration', duration);
  const until = written.until === undefined ? undefined : step.variables.value(written.until, ['until']);
  if ((after === undefined) === (until === undefined)) {
    const message = `A sleep has either "duration" or "until", and this has ${after ? 'both' : 'neither'}.`;
    step.error([], { code: 'bad_sleep', message, hint: 'Give exactly one, such as "duration: 5 minutes".' });
  }
  if (until && isLiteral(until) && parseMoment(until.value) === undefined) {
    const hint = 'Write it as 2030-01-31T09:00:00Z.';
    step.error(['until'], { code: 'bad_value', message: '"until" must be a time with its zone.', hint });
  }
  return { block: { kind: 'wait', ...step.header, ...(after && { after }), ...(until && { until }) } };
});
