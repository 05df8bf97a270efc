/** What one gate, step or policy asks of an approval. Where several apply, each must be met. */
export type ApprovalRule = {
  /** The names or roles of those who may approve. Without it, anyone with the `approve` scope may. */
  readonly approvers?: readonly string[];
  /** How many different names must approve the same arguments. The default is 1. */
  readonly count?: number;
  /** Whoever started the topmost run may not approve. */
  readonly excludeRequester?: true;
  /** How often to remind those who have not answered. */
  readonly remindMs?: number;
  readonly timeoutMs?: number;
  /** The name of the policy that asks for it. */
  readonly policy?: string;
};
