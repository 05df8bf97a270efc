import { z } from 'zod';
import { anyValue } from '../../../shape/fields.ts';
import type { Json } from '../../../values/json.ts';
import { soleBlock } from '../flow-builder.ts';
import type { StepContext } from '../step-context.ts';
import { baseFields, flowFields, nestedSteps } from '../step-fields.ts';
import { type StepType, stepType } from '../step-type.ts';

const schema = z.strictObject({
  ...baseFields('parallel'),
  branches: nestedSteps.optional().describe('Each is one step.'),
  wait: anyValue
    .meta({ anyOf: [{ enum: ['all', 'any'] }, { type: 'integer', minimum: 1 }] })
    .optional()
    .describe('How many branches must succeed. Default all.'),
  ...flowFields,
});

export const parallel: StepType = {
  nests: { key: 'branches', apart: true },
  ...stepType(schema, ({ wait }, step) => {
    const branches = step.nested();
    const quorum = readWait(step, wait ?? 'all', branches.length);
    const exits = branches.map(({ exit }) => exit);
    if (quorum === undefined) step.join(exits);
    else for (const exit of exits) exit.successors.push(step.done);
    const nodes = branches.map(({ flow }) => ({
      block: soleBlock(flow) ?? { ...flow, id: flow.nodes[0]?.block.id ?? '' },
      needs: [],
    }));
    return {
      block: { kind: 'graph', ...step.header, nodes, ...(quorum !== undefined && { quorum }), collect: 'list' },
    };
  }),
};

/** Undefined when every branch must succeed. */
function readWait(step: StepContext, wait: Json, branches: number): number | undefined {
  const written = typeof wait === 'string' || typeof wait === 'number' ? String(wait).trim().toLowerCase() : '?';
  if (written === 'all' || written === '') return undefined;
  const count = written === 'any' ? 1 : Number(written);
  if (!Number.isInteger(count) || count < 1) {
    step.error(['wait'], { code: 'bad_value', message: '"wait" must be all, any, or a whole number from 1 up.' });
  } else if (count > branches && branches > 0) {
    const message = `"wait" asks for ${count} branches to succeed, and the step has only ${branches}.`;
    step.error(['wait'], { code: 'bad_value', message, hint: 'Lower it, or write "wait: all".' });
  }
  return count < branches ? count : undefined;
}
