import { distance } from 'fastest-levenshtein';
import type { Problem } from '../diagnostics/report.ts';
import { suggest } from '../diagnostics/suggest.ts';
import { quote } from '../diagnostics/wording.ts';

const GATES = ['requires_approval', 'approvers'];
/**
 * Keys that hold a call back. If one were misspelt and ignored, a call would be made that its author meant to prevent.
 */
const SAFEGUARDS = [...GATES, 'exclude_requester', 'repeatable', 'on_unknown', 'dangerous', 'reconcile', 'compensate'];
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
        ? 'Put it under "requires_approval", or on an approval step.'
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

interface Kind {
  /** Matches the key in snake case. */
  readonly pattern: RegExp;
  /** Its usual names, for finding typos. One that is a key of the mapping in hand is suggested. */
  readonly names: readonly string[];
  /** Where Belay does take such a safeguard. */
  readonly hint: string;
}

/** The first that fits a key is used. */
const KINDS: readonly Kind[] = [
  {
    pattern: /^on_?time_?out$/,
    names: ['on_timeout'],
    hint: 'Only an approval or a halt step takes "on_timeout". For a call, use "on_error".',
  },
  {
    pattern: /time_?out|time_limit|deadline|^max_(duration|time|runtime|wait)|^ttl$/,
    names: ['timeout', 'deadline'],
    hint: 'Put "timeout" on a call, an approval or a halt, or at the top of a steps workflow.',
  },
  {
    pattern: /concurren|parallelism|max_parallel|^(mutex|semaphore|singleton|exclusive|lock)$/,
    names: ['concurrency', 'max_concurrent'],
    hint: 'A loop over a list takes "concurrency", as does the top of a workflow, and the strategy of a guide\'s job "max_concurrent". To limit the calls to a server, use a pool in belay.yaml.',
  },
  {
    pattern: /rate_?limit|throttl|debounce|quota|^rate$|per_(second|minute|hour)/,
    names: ['rate_limit', 'throttle'],
    hint: 'To limit the calls to a server, use a pool in belay.yaml.',
  },
  {
    pattern: /compensat|roll_?back|^(undo|saga|finally)(_|$)/,
    names: ['compensate', 'compensation', 'rollback'],
    hint: 'Put "compensate" on each node, or each mcp, call, a2a or workflow step, whose effect is to be undone.',
  },
  {
    pattern: /reconcil|^(probe|happened)$/,
    names: ['reconcile'],
    hint: 'Put "reconcile" on a step or node that calls a tool or an A2A agent, or under the tool in belay.yaml.',
  },
  {
    pattern: /budget|^max_(cost|spend|tokens|turns)|(cost|spend|spending|token)_(limit|cap)/,
    names: ['budget', 'max_tokens', 'max_turns'],
    hint: '"budget" goes at the top of a workflow, with "cost" and "tokens". An entry of "agents" takes "max_tokens" and "max_turns".',
  },
  {
    pattern: /(idempoten|dedup)\w*_key/,
    names: ['idempotency_key'],
    hint: '"idempotency_key" goes at the top of a workflow. A call gets a key by itself, and takes "repeatable".',
  },
  {
    pattern: /idempoten|dedup|at_most_once|exactly_once|^(repeatable|on_unknown)$/,
    names: ['repeatable', 'on_unknown', 'idempotency_key'],
    hint: 'A call takes "repeatable" and "on_unknown", which say whether it may be sent twice.',
  },
  {
    pattern: /confirm|^(dangerous|destructive|dry_?run|read_?only)$/,
    names: ['requires_approval', 'dangerous'],
    hint: 'To hold a call until a person agrees, put "requires_approval" on it.',
  },
  {
    pattern: /^(if|when|unless|(pre)?conditions?|guards?|(only|run|skip)_(if|when)|enabled|disabled)$/,
    names: ['condition'],
    hint: 'Nothing here would be held back. Decide in a router step, or in the "if" of a guide\'s job.',
  },
  {
    pattern: /^(polic(y|ies)|permissions?|allow|deny|(allowed|denied|blocked)_\w+|guardrails?)$/,
    names: [],
    hint: 'Limit who may go on with an approval step, and check content with a guardrail step.',
  },
  {
    pattern: /^(?!max_(retr|attempts))(max|min|maximum|minimum)(_|$)|(^|_)limits?$/,
    names: ['max', 'max_results'],
    hint: 'A loop takes "max". To bound a value, test it in a router step, or in a guide\'s "validation".',
  },
];

/** Keys by which a guide's entries of prose are known. They are only ever read, so no key in them is a safeguard. */
const PROSE = ['dont', 'wrong', 'flow', 'says'];
const LONGEST_KEY = 64;

/** The error for an unknown key that looks meant to limit, undo or hold back work, and would do nothing. */
export function refuseIdleSafeguard(key: string, known: readonly string[]): Problem | undefined {
  if (key.length > LONGEST_KEY || /^x[-_]/.test(key) || PROSE.some((name) => known.includes(name))) return undefined;
  const written = key
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[-\s]/g, '_')
    .toLowerCase();
  const kind = KINDS.find(({ pattern, names }) => pattern.test(written) || names.some((name) => isTypo(written, name)));
  if (!kind) return undefined;
  const here = kind.names.filter((name) => known.includes(name));
  // An agent's caps are no other words for a budget: they bound neither input nor cost.
  const isBudget = /budget|cost|spend/.test(written) && !here.includes('budget');
  const meant = suggest(key, here) ?? (isBudget ? undefined : here[0]);
  return {
    code: 'unknown_key',
    message: `${quote(key)} has no effect here, so it would protect nothing.`,
    hint: meant === undefined ? `${kind.hint} Otherwise remove it.` : `Did you mean "${meant}"?`,
  };
}

/** Stricter than `suggest`, since it makes an error: "currency" is not "concurrency", nor "bucket" "budget". */
function isTypo(written: string, name: string): boolean {
  if (name.length < SHORTEST_TYPO || written[0] !== name[0]) return false;
  const letters = (word: string) => word.split('').toSorted().join('');
  const edits = distance(written, name);
  return edits <= 1 || (edits === 2 && (name.length >= 10 || letters(written) === letters(name)));
}
