import { ChevronDown, CircleAlert, CircleCheck, Lightbulb, TriangleAlert } from 'lucide-react';
import { counted } from '../../ui/counted.ts';
import type { Problem } from './use-findings.ts';

interface ProblemListProps {
  readonly problems: readonly Problem[];
  /** Listed after the problems, and not counted among them. */
  readonly advice: readonly Problem[];
  readonly onShow: (problem: Problem) => void;
}

export function ProblemList({ problems, advice, onShow }: ProblemListProps) {
  const errors = problems.filter(({ isError }) => isError).length;
  const warnings = problems.length - errors;
  const summary = [errors && counted(errors, 'error'), warnings && counted(warnings, 'warning')]
    .filter(Boolean)
    .join(', ');
  return (
    <details open aria-label="Problems" className="group shrink-0 border-t bg-card text-xs">
      <summary className="flex h-9 items-center gap-2 px-3 font-medium focus-visible:-outline-offset-2">
        {summary ? <Mark isError={errors > 0} /> : <CircleCheck className="size-3.5 text-success" />}
        <span role="status">{summary || 'No problems'}</span>
        {(summary || advice.length > 0) && (
          <ChevronDown className="ml-auto size-4 rotate-180 text-muted-foreground group-open:rotate-0" />
        )}
      </summary>
      <ul className="max-h-32 overflow-auto border-t py-1 empty:hidden">
        {[...problems, ...advice].map((problem, index) => (
          <li key={index}>
            <button
              type="button"
              onClick={() => onShow(problem)}
              className="flex w-full gap-2 px-3 py-1 text-left hover:bg-muted focus-visible:-outline-offset-2"
            >
              {index < problems.length ? (
                <Mark isError={problem.isError} />
              ) : (
                <Lightbulb role="img" aria-label="Advice" className="mt-px size-3.5 shrink-0 text-muted-foreground" />
              )}
              <span className="flex-1 wrap-anywhere">
                {problem.message} <span className="text-muted-foreground">{problem.hint}</span>
              </span>
              <span className="whitespace-nowrap text-muted-foreground tabular-nums">Line {problem.line}</span>
            </button>
          </li>
        ))}
      </ul>
    </details>
  );
}

function Mark({ isError }: { readonly isError: boolean }) {
  return isError ? (
    <CircleAlert role="img" aria-label="Error" className="mt-px size-3.5 shrink-0 text-danger" />
  ) : (
    <TriangleAlert role="img" aria-label="Warning" className="mt-px size-3.5 shrink-0 text-warning" />
  );
}
