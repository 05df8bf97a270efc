import { dump } from 'js-yaml';
import type { Json } from '../values/json.ts';

export function toYaml(value: Json): string {
  return dump(value, { lineWidth: 120, noRefs: true });
}
