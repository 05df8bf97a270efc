import { hash } from 'node:crypto';

const PREFIX = 'run_';
/** The strictest rule among the models' APIs: 64 letters, digits, hyphens and underscores. */
const PLAIN_ID = /^[\w-]{1,60}$/;
const DIGEST_ENDING = /__[\da-f]{12}$/;

/**
 * The name under which a workflow is a tool or a skill. It depends on the id alone. An id that cannot stand in a name
 * gets a digest, and so does one that looks as if it had one, which keeps the two kinds apart.
 */
export function toolNameOf(workflowId: string): string {
  if (isPlain(workflowId)) return PREFIX + workflowId;
  const words = workflowId
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .match(/[A-Za-z\d]+/g) ?? ['workflow'];
  return `${PREFIX}${words.join('-').slice(0, 46)}__${hash('sha256', workflowId).slice(0, 12)}`;
}

/** What a name says of its workflow: the id, that the id has to be searched for, or that it is no workflow's name. */
export function readToolName(name: string): { id: string } | 'digest' | null {
  if (!name.startsWith(PREFIX)) return null;
  const id = name.slice(PREFIX.length);
  if (isPlain(id)) return { id };
  return PLAIN_ID.test(id) ? 'digest' : null;
}

function isPlain(id: string): boolean {
  return PLAIN_ID.test(id) && !DIGEST_ENDING.test(id);
}
