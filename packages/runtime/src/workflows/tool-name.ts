import { hash } from 'node:crypto';

const PREFIX = 'run_';
/** The strictest rule among the models' APIs: 64 letters, digits, hyphens and underscores. */
const PLAIN_ID = /^[\w-]{1,60}$/;
const DIGEST_ENDING = /__[\da-f]{12}$/;

/**
 * The name of a workflow as an MCP tool or an A2A skill, derived from its id alone. An id that is not valid in a name
 * is simplified and gets a hash as a suffix. So does an id that already ends like such a hash, so that the two forms
 * cannot collide.
 */
export function toolNameOf(workflowId: string): string {
  if (isPlain(workflowId)) return PREFIX + workflowId;
  const words = workflowId
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .match(/[A-Za-z\d]+/g) ?? ['workflow'];
  return `${PREFIX}${words.join('-').slice(0, 46)}__${hash('sha256', workflowId).slice(0, 12)}`;
}

/**
 * The reverse of `toolNameOf`. Gives the id, or `digest` if the name has a hash and the workflow must be searched for,
 * or null if no workflow can have the name.
 */
export function readToolName(name: string): { id: string } | 'digest' | null {
  if (!name.startsWith(PREFIX)) return null;
  const id = name.slice(PREFIX.length);
  if (isPlain(id)) return { id };
  return PLAIN_ID.test(id) ? 'digest' : null;
}

function isPlain(id: string): boolean {
  return PLAIN_ID.test(id) && !DIGEST_ENDING.test(id);
}
