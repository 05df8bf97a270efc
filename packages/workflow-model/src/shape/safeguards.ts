import type { Problem } from '../diagnostics/report.ts';
import { suggest } from '../diagnostics/suggest.ts';
import { quote } from '../diagnostics/wording.ts';

const GATES = ['requires_approval', 'approvers'];
/**
 * Keys that hold a call back. If one were misspelt and ignored, a call would be made that its author meant to prevent.
 */
const SAFEGUARDS = [...GATES, 'repeatable', 'on_unknown', 'dangerous'];
/**
 * An unknown key shorter than this, such as "table", may be part of a safeguard's name by chance, and is not taken for
 * a typo.
 */
const SHORTEST_TYPO = 6;

/** The error for an unknown key that looks meant as a safeguard. Ignoring it with a warning would drop that safeguard. */
export function refuseLostSafeguard(key: string, known: readonly string[]): Problem | undefined {
  if (key.length < SHORTEST_TYPO) return undefined;
  const isAboutApproval = /approv/i.test(key);
  const near = suggest(key, known);
  const misspelt = near !== undefined && SAFEGUARDS.includes(near) ? near : undefined;
  const misplaced = isAboutApproval && near === undefined ? suggest(key, GATES) : undefined;
  if (misplaced !== undefined) {
    const hint =
      misplaced === 'approvers'
        ? 'Only an approval step can limit who answers. Put one before this.'
        : 'Put "requires_approval" on each call that needs it.';
    return { code: 'unknown_key', message: `${quote(key)} has no effect here, so it would protect nothing.`, hint };
  }
  const reworded = isAboutApproval && near === undefined ? GATES.find((gate) => known.includes(gate)) : undefined;
  const meant = misspelt ?? reworded;
  if (meant === undefined) return undefined;
  return {
    code: 'unknown_key',
    message: `Unknown key ${quote(key)}. Ignoring it could drop a safeguard.`,
    hint: `Did you mean "${meant}"?`,
  };
}
