import { MOST_SOURCES, type Trace } from '../trace.ts';
import type { Read, Survey } from './survey.ts';

/** Notes the reads of variables that a call sets, and of the items of loops over them. */
export function traceReads(survey: Survey, trace: Trace): void {
  const origins = new Map(
    [...survey.writes].map(([name, writes]) => {
      const sources = writes.flatMap(({ source }) => source ?? []).slice(0, MOST_SOURCES);
      return [name, { sources, isCertain: sources.length === writes.length }];
    }),
  );
  const note = ({ step, path: at, name, fields, offset }: Read, [variable = '', ...path]: readonly string[]): void => {
    const origin = origins.get(variable);
    if (!origin?.sources.length || path.length === 0) return;
    trace.reads.push({ step, at, offset, written: [name, ...fields], ...origin, path });
  };
  for (const read of survey.reads) note(read, [read.name, ...read.fields]);
  for (const { read, list } of survey.itemReads) note(read, [...list, '0', ...read.fields]);
}
