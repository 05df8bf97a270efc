import { structuredPatch } from 'diff';
import { useMemo } from 'react';

const MOST_LINES = 5000;
const LOOKS: Record<string, string> = { '+': 'bg-success-soft', '-': 'bg-danger-soft' };

export function DiffView({ before, after }: { readonly before: string; readonly after: string }) {
  const rows = useMemo(() => rowsOf(before, after), [before, after]);
  if (!rows?.length)
    return (
      <p className="p-8 text-center text-muted-foreground">
        {rows ? 'No line differs.' : 'These differ too much to be compared here.'}
      </p>
    );
  return (
    <div
      role="group"
      aria-label="Differences"
      tabIndex={0}
      className="h-full overflow-auto bg-card font-mono text-xs/5 -outline-offset-2"
    >
      {rows.slice(0, MOST_LINES).map(({ sign, text, old, now }, index) => {
        if (sign === '@')
          return (
            <p key={index} className="bg-muted px-3 py-0.5 font-sans text-muted-foreground">
              {text}
            </p>
          );
        const Line = sign === '+' ? 'ins' : sign === '-' ? 'del' : 'span';
        return (
          <div key={index} className={`grid grid-cols-[2.75rem_2.75rem_1.75rem_minmax(0,1fr)] ${LOOKS[sign] ?? ''}`}>
            <span className="text-right text-muted-foreground select-none">{old}</span>
            <span className="text-right text-muted-foreground select-none">{now}</span>
            <span className="text-center select-none">{sign}</span>
            <Line className="pr-3 whitespace-pre-wrap no-underline wrap-anywhere">{text}</Line>
          </div>
        );
      })}
      {rows.length > MOST_LINES && (
        <p className="p-3 font-sans">{rows.length - MOST_LINES} more lines are not shown.</p>
      )}
    </div>
  );
}

interface Row {
  readonly sign: string;
  readonly text: string;
  readonly old?: number | false;
  readonly now?: number | false;
}

function rowsOf(before: string, after: string): Row[] | undefined {
  const patch = structuredPatch('', '', before, after, '', '', { context: 4, stripTrailingCr: true, timeout: 2000 });
  return patch?.hunks.flatMap(({ oldStart, newStart, lines }) => {
    let [old, now] = [oldStart, newStart];
    const rows = lines
      .filter((line) => !line.startsWith('\\'))
      .map((line) => {
        const sign = line.charAt(0);
        return { sign, text: line.slice(1), old: sign !== '+' && old++, now: sign !== '-' && now++ };
      });
    return newStart > 1 ? [{ sign: '@', text: `From line ${newStart}` }, ...rows] : rows;
  });
}
