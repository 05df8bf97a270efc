import type { Diagnostic } from '@belay/workflow-model';
import { FOLDER_AUTHOR } from '../access/principal.ts';
import type { WorkflowHead } from '../ports/workflow-store.ts';

/** A file is published only when its text changes, so a restart undoes nothing that was done through the API. */
export function isSuperseded(head: WorkflowHead | null, fileHash: string): boolean {
  return head?.fileHash === fileHash && (head.deleted || head.revisedBy !== FOLDER_AUTHOR);
}

export function folderWarning(id: string): Diagnostic {
  return {
    code: 'folder_workflow',
    message: `The workflow ${JSON.stringify(id)} was published from a workflows folder. This revision stands until that file next changes.`,
    file: null,
    line: 1,
    column: 1,
    path: '',
    hint: 'Make the change in the file too, or remove the file.',
  };
}
