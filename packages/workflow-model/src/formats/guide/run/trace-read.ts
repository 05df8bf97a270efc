import type { DocumentPath } from '../../../diagnostics/report.ts';
import type { TracedRead } from '../../trace.ts';
import type { GuideStep } from '../guide.ts';
import { parseOperand } from './parse-expression.ts';

/** A step whose result a name stands for. */
export interface Origin {
  readonly step: GuideStep;
  /** False if the name may stand for something else when the job runs. */
  readonly isCertain: boolean;
}

/** Which steps' results the names in one place of a job lead to. */
export interface Origins {
  /** The step or job that reads. */
  readonly reader: string;
  readonly bySlug: ReadonlyMap<string, GuideStep>;
  readonly latest: Origin | undefined;
  readonly step?: GuideStep;
}

interface Place {
  readonly origins: Origins;
  readonly item?: string | undefined;
  readonly own?: string;
  readonly isFiltering?: true;
}

type Source = Pick<TracedRead, 'sources' | 'isCertain' | 'path'>;

export function traceRead(place: Place, written: readonly string[], at: DocumentPath): TracedRead[] {
  // A final `length` is the length of a list or a text, and not a field to check against the schema.
  const source = sourceOf(place, written.at(-1) === 'length' ? written.slice(0, -1) : written);
  return source?.path.length ? [{ step: place.origins.reader, at, written, ...source }] : [];
}

function sourceOf({ origins, item, own, isFiltering }: Place, path: readonly string[]): Source | undefined {
  const [head, ...rest] = path;
  if (head === item) {
    const over = origins.step?.loop?.over;
    const list = typeof over === 'string' && !isFiltering ? parseOperand(over) : undefined;
    return list?.kind === 'path' && rest.length > 0 ? sourceOf({ origins }, [...list.path, '0', ...rest]) : undefined;
  }
  if (head === 'input') return undefined;
  if (head === 'steps') {
    const [slug = '', ...fields] = rest;
    if (own !== undefined && foldSlug(slug) === foldSlug(own)) return ofCall(origins.step, fields, true);
    const step = origins.bySlug.get(slug) ?? origins.bySlug.get(foldSlug(slug));
    return step && ofResult({ step, isCertain: true }, fields);
  }
  const isBare = head !== 'previous';
  if (isBare && isFiltering) return undefined;
  const fields = isBare ? path : rest;
  if (own !== undefined) return ofCall(origins.step, fields, !isBare);
  const { latest } = origins;
  return latest && ofResult({ ...latest, isCertain: latest.isCertain && !isBare }, fields);
}

/** The result of a loop over a list is a list of its calls' results. */
function ofResult({ step, isCertain }: Origin, path: readonly string[]): Source | undefined {
  if (step.loop?.over === undefined) return ofCall(step, path, isCertain);
  return /^\d+$/.test(path[0] ?? '') ? ofCall(step, path.slice(1), isCertain) : undefined;
}

function ofCall(step: GuideStep | undefined, path: readonly string[], isCertain: boolean): Source | undefined {
  return step?.tool === undefined ? undefined : { sources: [{ kind: 'named', name: step.tool }], isCertain, path };
}

/** A reference may write a slug in capitals, or with underscores. */
export function foldSlug(slug: string): string {
  return slug.toLowerCase().replaceAll('_', '-');
}
