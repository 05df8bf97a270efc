import { type Findings, Report } from '../../diagnostics/report.ts';
import { resolveLimits } from '../../document/limits.ts';
import { type ReadOptions, readInto } from '../../document/read-document.ts';
import { detectFormat } from '../detect-format.ts';
import type { Guide } from './guide.ts';
import { PartReader } from './part-reader.ts';
import { readContent } from './read-content.ts';

export interface GuideOptions extends ReadOptions {
  /** Makes an error of every wrong type, missing key and unknown key. */
  readonly strict?: boolean | undefined;
}

export interface GuideReading extends Findings {
  /** Null when there are errors. */
  readonly guide: Guide | null;
  /** The decoded text, which positions refer to. */
  readonly source: string;
}

/** Any input gives a guide or errors, never an exception. `compileWorkflow` also checks what only a run needs. */
export function readGuide(source: string | Uint8Array, options: GuideOptions = {}): GuideReading {
  const report = new Report(options.file);
  const { text, document } = readInto(report, source, {
    limits: resolveLimits(options.limits),
    countedLists: ['steps'],
  });
  let guide: Guide | null = null;
  if (document) {
    const format = detectFormat(document.value);
    if (format === 'guide') {
      const unknownKeys = options.strict ? 'error' : 'warning';
      guide = readContent(new PartReader({ document, report, unknownKeys, isSaved: options.isSaved }));
    } else if (typeof format === 'string') {
      const message = `This is a workflow in the ${format} format, not a guide.`;
      report.error(document.locate([]), { code: 'not_a_guide', message });
    } else {
      report.error(document.locate([]), format);
    }
  }
  return { guide: report.failed ? null : guide, source: text, ...report.findings() };
}
