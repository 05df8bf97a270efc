/** `NAME.test.yaml` lies beside its workflow, and holds cases. */
export function isTestFileName(name: string): boolean {
  return /\.test\.(jsonc?|ya?ml)$/i.test(name);
}

export function isWorkflowFileName(name: string): boolean {
  return /\.(jsonc?|ya?ml)$/i.test(name) && !isTestFileName(name);
}
