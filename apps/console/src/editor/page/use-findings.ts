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
 * The browser checks each key at once. At a pause the server checks the same text, and has the last word: it alone
 * knows the services, the arguments that Belay fills in and what a submitted workflow may reach.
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
  const overruled = useMemo(() => {
    const upheld = new Set(verdict && problemsOf(verdict).map(keyOf));
    return new Set(
      verdict &&
        check(verdict.source, catalog)
          .problems.map(keyOf)
          .filter((key) => !upheld.has(key)),
    );
  }, [verdict, catalog]);
  const problems = useMemo(
    () =>
      verdict?.source === source ? problemsOf(verdict) : local.problems.filter((each) => !overruled.has(keyOf(each))),
    [verdict, source, local, overruled],
  );
  // Half-typed text has no plan, and the page keeps to the last one.
  const [plan, setPlan] = useState(local.plan);
  if (local.plan && local.plan !== plan) setPlan(local.plan);
  return { plan, problems, isStale: local.plan === undefined };
}

function check(source: string, catalog: ToolCatalog | undefined): { plan: Plan | undefined; problems: Problem[] } {
  const { inspection, ...compiled } = inspectWorkflow(source);
  const tools =
    catalog && inspection?.plan.format === 'graph'
      ? [checkTools(inspection.plan, catalog), checkSchemas(inspection, catalog)]
      : [];
  return { plan: inspection?.plan, problems: problemsOf(mergeFindings(compiled, ...tools)) };
}

/** A reference that cannot be read counts as null, so a second error at its place is only its echo. */
function problemsOf({ errors: all, warnings }: Findings): Problem[] {
  const isUnread = ({ code }: Diagnostic) => code === 'bad_reference' || code === 'unknown_node';
  const unread = new Set(all.filter(isUnread).map(({ path }) => path));
  const errors = all.filter((each) => isUnread(each) || !unread.has(each.path));
  return [
    ...errors.map((each) => ({ ...each, isError: true })),
    ...warnings.map((each) => ({ ...each, isError: false })),
  ];
}

const keyOf = ({ path, message }: Problem) => `${path} ${message}`;
