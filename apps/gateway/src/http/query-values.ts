import { z } from 'zod';

const spelledFlag = z.stringbool();
export const flag = z
  .preprocess((given) => spelledFlag.safeParse(given).data ?? given, z.boolean('must be true or false'))
  .optional();

export const waitSeconds = z.coerce.number().min(0).max(3600);

/** Text that a query may compare with a column, which cannot hold NUL or a lone surrogate. */
export const columnText = z.string().regex(/^[^\0\p{Cs}]*$/u, 'must not hold NUL');

export const trustQuery = z.object({
  trusted: flag.describe("Counts the workflow as one of the operator's files. Only for the first admin key."),
});
