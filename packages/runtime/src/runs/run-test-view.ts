import { z } from 'zod';
import { jsonValue } from '../json-value.ts';

export const runTestSchema = z
  .object({
    source: z.string().describe("The workflow's text, as the run had it."),
    cases: z.array(jsonValue).describe('As a test file writes them.'),
    problems: z.array(z.string()).describe('How the case differs from the run. Empty if it repeats it.'),
  })
  .meta({ id: 'RunTest' });

export type RunTest = z.infer<typeof runTestSchema>;
