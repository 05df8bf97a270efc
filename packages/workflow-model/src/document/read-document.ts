import { BelayError } from '../belay-error.ts';
import { type Findings, Report, START } from '../diagnostics/report.ts';
import { type DecodedText, decodeDocument, withoutMark } from './decode-text.ts';
import { Document } from './document.ts';
import { type DocumentLimits, overLimit, resolveLimits } from './limits.ts';
import { Lines } from './lines.ts';
import { looksLikeJson, parseJsonText } from './parse-json.ts';
import { parseYamlText } from './parse-yaml.ts';
import { TreeBuilder, type TreeRules } from './tree-builder.ts';

export interface ReadOptions {
  /** The text was accepted once, perhaps by an earlier version. A safeguard that does nothing is then only a warning. */
  readonly isSaved?: boolean | undefined;
  /** The text was saved by a version in whose steps `${{` was plain text, which it stays. */
  readonly predatesExpressions?: boolean | undefined;
  readonly file?: string;
  readonly limits?: Partial<DocumentLimits>;
}

export interface ReadResult extends Findings {
  /** The decoded text, which positions refer to. */
  readonly text: string;
  /** Null when there are errors. An empty file is a document whose value is null. */
  readonly document: Document | null;
}

const FENCED = {
  code: 'syntax_error',
  message: 'The document is inside a Markdown code fence.',
  hint: 'Remove this line, and the one that closes the fence.',
};

/** Reads JSON or YAML as people save it. Any input gives a document or errors, never an exception. */
export function readDocument(source: string | Uint8Array, options: ReadOptions = {}): ReadResult {
  const report = new Report(options.file);
  const { text, document } = readInto(report, source, { limits: resolveLimits(options.limits), countedLists: [] });
  return { text, document: report.failed ? null : document, ...report.findings() };
}

/** Gives a document even after a fault such as a duplicate key, so that the caller can report its other problems. */
export function readInto(
  report: Report,
  source: string | Uint8Array,
  rules: TreeRules,
): Pick<ReadResult, 'text' | 'document'> {
  const { bytes } = rules.limits;
  if (isLargerThan(source, bytes)) {
    report.error(START, overLimit('document_size', `The document is larger than ${bytes} bytes`, 'Make it smaller'));
    return { text: '', document: null };
  }
  const { text, fault }: DecodedText =
    typeof source === 'string' ? { text: withoutMark(source) } : decodeDocument(source);
  const lines = new Lines(text);
  const builder = new TreeBuilder(rules, lines, report);
  try {
    if (fault) builder.stop(fault.offset, fault.problem);
    const fence = /^\s*(?=```|~~~)/.exec(text);
    if (fence) builder.stop(fence[0].length, FENCED);
    if (looksLikeJson(text)) parseJsonText(text, builder);
    else parseYamlText(text, builder);
  } catch (error) {
    // A `BelayError` means that the builder stopped and has reported why. Anything else is the parser crashing on
    // unusual input.
    if (!(error instanceof BelayError)) {
      report.error(START, { code: 'syntax_error', message: 'The document cannot be read as JSON or YAML.' });
    }
    return { text, document: null };
  }
  return { text, document: new Document(builder.root ?? { value: null, offset: 0, keyOffset: 0 }, lines) };
}

function isLargerThan(source: string | Uint8Array, bytes: number): boolean {
  if (source.length > bytes) return true;
  // A UTF-16 unit takes at most three bytes of UTF-8, so most texts need no encoding to be measured.
  return typeof source === 'string' && source.length * 3 > bytes && new TextEncoder().encode(source).length > bytes;
}
