// Takes the place of workflow-model's `check-value` in the browser, where Ajv may not compile code. The server makes
// these checks when a workflow is validated, saved or run, and when a work item is answered.

export const schemaFault = (): undefined => undefined;

export const schemaProblems = (): string[] => [];
