import type { DocumentPath } from '../../../diagnostics/report.ts';
import { quote } from '../../../diagnostics/wording.ts';
import type { Names } from './names.ts';

const WHO = 'A person answers it, or the default model under "guides: { judge: model }".';

/** Tells the author that a run will need a judgement here. It is never an error. */
export function notice({ parts }: Names, at: DocumentPath, message: string, hint = WHO): void {
  const { document, report } = parts.checking;
  report.warn(document.locate(at), { code: 'judgement', message, hint });
}

export function noticeNames(names: Names, at: DocumentPath, bare: readonly string[]): void {
  for (const name of new Set(bare)) {
    const message = `This needs a judgement unless the latest result or the input has ${quote(name)}.`;
    notice(
      names,
      at,
      message,
      'Declare it under "inputs", or say where it is, as in previous.name or steps.slug.name.',
    );
  }
}
