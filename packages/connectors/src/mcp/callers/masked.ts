import type { SecretMask } from '@belay/runtime';
import type { Json } from '@belay/workflow-model';

/** The fields that hold a server's own words. The rest are Belay's, or a `state` that the server must get back as it is. */
const SERVERS_WORDS = new Set(['value', 'remark', 'message', 'prompt', 'schema', 'schemas', 'data', 'tools', 'result']);
const NESTED = new Set(['reply', 'question']);

/** An outcome, reply, question or progress report as it may be sent to another worker. */
export function masked<Sent extends object>(secrets: SecretMask, sent: Sent): Sent {
  const maskField = (name: string, value: Json): Json => {
    if (SERVERS_WORDS.has(name)) return secrets.value(value);
    return NESTED.has(name) && typeof value === 'object' && value !== null ? masked(secrets, value) : value;
  };
  const plain: Record<string, Json> = JSON.parse(JSON.stringify(sent));
  return {
    ...sent,
    ...Object.fromEntries(Object.entries(plain).map(([name, value]) => [name, maskField(name, value)])),
  };
}
