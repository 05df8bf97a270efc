import { checkTools, type Diagnostic, type Findings, type Plan, type ToolCatalog } from '@belay/workflow-model';
import { checkSchemas, inspectWorkflow, mergeFindings } from '@belay/workflow-model/lock';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useDeferredValue, useMemo, useState } from 'react';
import { useSession } from '../../api/session.ts';
import { usePaused } from './use-paused.ts';

const PAUSE_MS = 700;

export type Problem = Diagnostic & { readonly isError: boolean };

export const textOf = (problem: Problem | undefined) => problem && `${problem.message} ${problem.hint ?? ''}`.trim();

/**
 * The draft's problems. The browser checks the text on every keystroke. When typing pauses the server checks it too,
 * and its result wins: only it knows the services, the arguments that Belay fills in, and what a submitted workflow may
 * use.
 */
export function useFindings(typed: string, catalog: ToolCatalog | undefined) {
  const { client } = useSession();
  const source = useDeferredValue(typed);
  const local = useMemo(() => check(source, catalog), [source, catalog]);
  const paused = usePaused(source, PAUSE_MS);
  const { data: verdict } = useQuery({
    queryKey: ['validation', paused],
    queryFn: async ({ signal }) => ({ source: paused, ...(await client.workflows.validate(paused, { signal })) }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const correct = useMemo(
    () => verdict && correction(verdict.source, problemsOf(verdict), catalog),
    [verdict, catalog],
  );
  const problems = useMemo(
    () => (verdict?.source === source ? problemsOf(verdict) : (correct?.(source, local.problems) ?? local.problems)),
    [verdict, source, local, correct],
  );
  // Half-typed text may not compile, so keep showing the last plan that did.
  const [plan, setPlan] = useState(local.plan);
  if (local.plan && local.plan !== plan) setPlan(local.plan);
  const advice = useMemo(() => {
    const [before, lines] = [verdict?.source.split('\n'), source.split('\n')];
    const standing = verdict?.advice?.filter(({ line }) => lines[line - 1] === before?.[line - 1]) ?? [];
    return standing.map((each): Problem => ({ ...each, isError: false }));
  }, [verdict, source]);
  return { plan, problems, advice, isStale: local.plan === undefined };
}

/**
 * Applies the server's findings for an earlier text to a later one, so that problems do not flicker on every keystroke.
 */
function correction(judged: string, verdict: readonly Problem[], catalog: ToolCatalog | undefined) {
  const guessed = new Set(check(judged, catalog).problems.map(keyOf));
  const upheld = new Set(verdict.map(keyOf));
  const before = judged.split('\n');
  return (source: string, local: readonly Problem[]): Problem[] => {
    const lines = source.split('\n');
    const known = new Set([...guessed, ...local.map(keyOf)]);
    const standing = verdict.filter(
      (each) => !known.has(keyOf(each)) && lines[each.line - 1] === before[each.line - 1],
    );
    const own = local.filter((each) => upheld.has(keyOf(each)) || !guessed.has(keyOf(each)));
    return [...own, ...standing].toSorted((a, b) => Number(b.isError) - Number(a.isError) || a.line - b.line);
  };
}

function check(source: string, catalog: ToolCatalog | undefined): { plan: Plan | undefined; problems: Problem[] } {
  const { inspection, ...compiled } = inspectWorkflow(source);
  const tools =
    catalog && inspection?.plan.format === 'graph'
      ? [checkTools(inspection.plan, catalog), checkSchemas(inspection, catalog)]
      : [];
  return { plan: inspection?.plan, problems: problemsOf(mergeFindings(compiled, ...tools)) };
}

function problemsOf({ errors, warnings }: Findings): Problem[] {
  return [
    ...errors.map((each) => ({ ...each, isError: true })),
    ...warnings.map((each) => ({ ...each, isError: false })),
  ];
}

const keyOf = ({ path, message }: Problem) => `${path} ${message}`;
