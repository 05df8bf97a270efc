import type { Problem } from '../diagnostics/report.ts';

export interface DocumentLimits {
  /** `limits.document_size`. It also bounds the text that YAML aliases repeat. */
  readonly bytes: number;
  /** `limits.document_nesting`: lists and mappings inside one another. */
  readonly nesting: number;
  /** `limits.document_nodes`: the nodes or steps of a workflow. */
  readonly nodes: number;
  /** `limits.alias_expansion`: the values that YAML aliases repeat, in all. */
  readonly aliasExpansion: number;
}

export const DEFAULT_DOCUMENT_LIMITS: DocumentLimits = {
  bytes: 8 * 1024 * 1024,
  nesting: 64,
  nodes: 20_000,
  aliasExpansion: 500_000,
};

/**
 * Parsers and compilers recurse once per level of nesting. No setting may exceed this depth, which the stack is sure to
 * hold.
 */
export const DEEPEST_DOCUMENT = 200;

export function resolveLimits(given: Partial<DocumentLimits> = {}): DocumentLimits {
  return {
    bytes: given.bytes ?? DEFAULT_DOCUMENT_LIMITS.bytes,
    nesting: Math.min(given.nesting ?? DEFAULT_DOCUMENT_LIMITS.nesting, DEEPEST_DOCUMENT),
    nodes: given.nodes ?? DEFAULT_DOCUMENT_LIMITS.nodes,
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

export function tooDeep(limits: DocumentLimits): Problem {
  return overLimit('document_nesting', `The document nests more than ${limits.nesting} levels deep`, 'Flatten it');
}
