import type { Plan, ToolCatalog } from '@belay/workflow-model';
import { lazy, Suspense, useCallback, useState } from 'react';
import type { OutlineNode } from '../../diagram/outline.ts';
import { PlanDiagram } from '../../diagram/plan-diagram.tsx';
import { Badge } from '../../ui/badge.tsx';
import { Select } from '../../ui/fields.tsx';
import { Loading } from '../../ui/states.tsx';
import { Tabs } from '../../ui/tabs.tsx';
import type { Draft } from '../drafts/draft.ts';
import { offersInSource } from '../expressions/in-source.ts';
import { ProblemList } from '../page/problem-list.tsx';
import type { TrialRun } from '../page/run-bar.tsx';
import type { Problem } from '../page/use-findings.ts';
import { usePaused } from '../page/use-paused.ts';
import { CodeEditor, type Spot } from './code-editor.tsx';

const GuidePrompt = lazy(() => import('./guide-prompt.tsx'));

const PREVIEWS = [
  { id: 'prompt', label: 'Prompt' },
  { id: 'text', label: 'Prompt as text' },
  { id: 'diagram', label: 'Diagram' },
] as const;

interface SourceEditorProps {
  readonly draft: Draft;
  readonly source: string;
  readonly plan: Plan | undefined;
  readonly catalog: ToolCatalog | undefined;
  /** The plan is that of an earlier text. */
  readonly isStale: boolean;
  readonly problems: readonly Problem[];
  readonly advice: readonly Problem[];
  readonly run: TrialRun | undefined;
  readonly spot: Spot | undefined;
}

export default function SourceEditor({
  draft,
  source,
  catalog,
  isStale,
  problems,
  advice,
  run,
  ...given
}: SourceEditorProps) {
  const plan = usePaused(given.plan, 250);
  const [spot, setSpot] = useState(given.spot);
  const [chosen, setChosen] = useState<(typeof PREVIEWS)[number]['id']>();
  const [jobId, setJobId] = useState<string>();
  const isGuide = plan?.format === 'guide';
  const preview = isGuide ? (chosen ?? (run ? 'diagram' : 'prompt')) : 'diagram';
  const jobs = plan?.jobs ?? [];
  const job = (jobs.find(({ id }) => id === jobId) ?? jobs[0])?.id;
  const showStep = useCallback(({ line }: OutlineNode) => line !== undefined && setSpot({ line, column: 1 }), []);
  const surroundings = { plan: given.plan, catalog, seen: (step: string) => run?.outcomes.get(step)?.output };
  return (
    <div className="grid min-h-0 flex-1 grid-cols-1 max-lg:grid-rows-2 lg:grid-cols-[minmax(0,11fr)_minmax(0,9fr)] lg:grid-rows-1">
      <div className="flex min-h-0 flex-col max-lg:border-b lg:border-r">
        <CodeEditor
          value={source}
          onChange={(text) => draft.edit(text, 'typing')}
          onComplete={(text, caret, isAsked) => offersInSource(text, caret, surroundings, isAsked)}
          {...{ problems, spot }}
        />
        <ProblemList problems={problems} advice={advice} onShow={({ line, column }) => setSpot({ line, column })} />
      </div>
      <section aria-label="Preview" className="relative flex min-h-0 flex-col">
        {isGuide && (
          <div className="flex h-13 shrink-0 items-center justify-between gap-3 border-b bg-card px-3">
            <Tabs label="Preview" tabs={PREVIEWS} value={preview} onChange={setChosen} />
            {preview === 'diagram' && jobs.length > 1 && (
              <Select
                aria-label="Job"
                className="min-w-0"
                value={job}
                onChange={({ target }) => setJobId(target.value)}
              >
                {jobs.map(({ id, name }) => (
                  <option key={id} value={id}>
                    {name ?? id}
                  </option>
                ))}
              </Select>
            )}
          </div>
        )}
        <div className="relative min-h-0 flex-1">
          {preview !== 'diagram' ? (
            <Suspense fallback={<Loading what="the prompt" />}>
              <GuidePrompt source={source} isPlain={preview === 'text'} />
            </Suspense>
          ) : plan ? (
            <PlanDiagram plan={plan} job={job} states={run?.states} onSelect={showStep} />
          ) : (
            <p className="grid h-full place-items-center p-8 text-muted-foreground">
              The diagram appears once the text can be read.
            </p>
          )}
          {isStale && plan && (
            <Badge tone="warning" className="absolute top-3 right-4">
              As of the last text that could be read
            </Badge>
          )}
        </div>
      </section>
    </div>
  );
}
