import { z } from 'zod';

const LONGEST_ID = 200;

/** Ids are kept in text columns, which hold neither NUL nor lone surrogates. */
export const stepIdSchema = z
  .string()
  .trim()
  .min(1)
  .max(LONGEST_ID)
  .refine((id) => !/[\p{Cc}\p{Cs}]/u.test(id), 'must not hold control characters or lone surrogates');

/** A workflow's id is also one segment of a URL. */
export const workflowIdSchema = stepIdSchema.refine(
  (id) => !/[/\\]|^\.\.?$/.test(id),
  'is part of a URL, so it must not hold slashes or be "." or ".."',
);

/**
 * An id made from a name. It keeps the letters and digits of any script. If that drops too much of the name, a hash is
 * added to keep different names apart.
 */
export function slugOf(name: string): string {
  const words = name
    .normalize('NFKC')
    .toLowerCase()
    .match(/[\p{L}\p{N}_][\p{L}\p{M}\p{N}_]{0,999}/gu);
  const slug = words?.join('-') ?? '';
  if (slug === '') return `workflow-${hashOf(name)}`;
  if (slug.length <= LONGEST_ID) return slug;
  return `${slug.slice(0, LONGEST_ID - 9).replace(/[\p{Cs}-]$/u, '')}-${hashOf(name)}`;
}

/** FNV-1a, as eight hex digits. */
function hashOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, '0');
}
