import type { CallTarget } from '@belay/workflow-model';
import { z } from 'zod';

const name = (description: string) => z.string().optional().describe(description);

export const stepTargetSchema = z
  .object({
    kind: z
      .string()
      .describe('Such as `tool`, `service`, `workflow`, `model`, `a2a` or `handoff`. Expect other kinds too.'),
    server: name('Of a `tool`.'),
    tool: name('Of a `tool`.'),
    dangerous: z.literal(true).optional().describe('Where a guide says so of a `tool`.'),
    service: name('Of a `service`.'),
    method: name('Of a `service`.'),
    workflow: name("The id of a child run's `workflow`."),
    job: name("Of a child run's `workflow`, if the step names one."),
    agent: name('Of an `a2a` task or a `handoff`.'),
    skill: name("Of a `skill` of Belay's own agent."),
  })
  .meta({ id: 'StepTarget', description: 'What a step calls.' });

/** Only the fields named above are shown, so that a plan may gain others without making them public. */
export function viewTarget(target: CallTarget | undefined): z.infer<typeof stepTargetSchema> | null {
  return target ? stepTargetSchema.parse(target) : null;
}
