export const ITEM_KINDS = ['approval', 'input', 'unknown_outcome', 'escalation'] as const;
export type ItemKind = (typeof ITEM_KINDS)[number];
