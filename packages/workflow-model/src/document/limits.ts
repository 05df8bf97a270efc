import type { Problem } from '../diagnostics/report.ts';

export interface DocumentLimits {
  /** `limits.document_size`. It also bounds the text that YAML aliases repeat. */
  readonly bytes: number;
  /** `limits.document_nesting`: lists and mappings inside one another. */
  readonly nesting: number;
  /** `limits.document_nodes`: the nodes or steps of a workflow. */
  readonly nodes: number;
  /** `limits.document_values`: the scalars, lists and mappings that are written. Keys do not count. */
  readonly values: number;
  /** `limits.alias_expansion`: the values that YAML aliases repeat, in all. */
  readonly aliasExpansion: number;
}

export const DEFAULT_DOCUMENT_LIMITS: DocumentLimits = {
  bytes: 8 * 1024 * 1024,
  nesting: 64,
  nodes: 20_000,
  values: 500_000,
  aliasExpansion: 500_000,
};

/**
 * Parsers and compilers recurse once per level of nesting. No setting may exceed this depth, which the stack is sure to
 * hold.
 */
export const DEEPEST_DOCUMENT = 200;

/** For reading a saved document again. It met the limits when it was saved, and today's may be lower. */
export const AS_SAVED: DocumentLimits = {
  bytes: Number.MAX_SAFE_INTEGER,
  nesting: DEEPEST_DOCUMENT,
  nodes: Number.MAX_SAFE_INTEGER,
  values: Number.MAX_SAFE_INTEGER,
  aliasExpansion: Number.MAX_SAFE_INTEGER,
};

export function resolveLimits(given: Partial<DocumentLimits> = {}): DocumentLimits {
  return {
    bytes: given.bytes ?? DEFAULT_DOCUMENT_LIMITS.bytes,
    nesting: Math.min(given.nesting ?? DEFAULT_DOCUMENT_LIMITS.nesting, DEEPEST_DOCUMENT),
    nodes: given.nodes ?? DEFAULT_DOCUMENT_LIMITS.nodes,
    values: given.values ?? DEFAULT_DOCUMENT_LIMITS.values,
    aliasExpansion: given.aliasExpansion ?? DEFAULT_DOCUMENT_LIMITS.aliasExpansion,
  };
}

export function overLimit(setting: string, fact: string, remedy: string): Problem {
  return {
    code: 'limit_exceeded',
    message: `${fact} (limits.${setting}).`,
    hint: `${remedy}, or raise limits.${setting} in belay.yaml.`,
  };
}

export function tooManyNodes(limits: DocumentLimits): Problem {
  return overLimit('document_nodes', `The workflow has more than ${limits.nodes} nodes or steps`, 'Split it');
}

export function tooManyValues(limits: DocumentLimits): Problem {
  const fact = `The document has more than ${limits.values} values`;
  return overLimit('document_values', fact, 'Split it, move its data to a file or a tool');
}

export function tooDeep(limits: DocumentLimits): Problem {
  return overLimit('document_nesting', `The document nests more than ${limits.nesting} levels deep`, 'Flatten it');
}
