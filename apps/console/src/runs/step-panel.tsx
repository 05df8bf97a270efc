import { RotateCcw, X } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { StepThreadLink } from '../threads/thread-links.tsx';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { CodeBlock } from '../ui/code.tsx';
import { Facts, Section } from '../ui/facts.tsx';
import { Select } from '../ui/fields.tsx';
import { Notice } from '../ui/states.tsx';
import { Elapsed } from '../ui/time.tsx';
import type { LiveStep } from './run-history.ts';
import { StatusBadge } from './run-status.tsx';
import { describeTarget, describeUsage } from './wording.ts';

/** The timeline has the earlier ones. */
const MOST_VISITS = 200;
/** The media query under which the panel is below the run's view rather than beside it. */
const ONE_COLUMN = '(width < 64rem)';

interface StepPanelProps {
  readonly name: string;
  /** Every activation of the node, an agent's turns and tool calls among them. */
  readonly visits: readonly LiveStep[];
  readonly path: string | undefined;
  readonly onSelect: (step: LiveStep) => void;
  readonly onRetry: ((step: LiveStep) => void) | undefined;
  readonly onClose: () => void;
}

export function StepPanel({ name, visits, path, onSelect, onRetry, onClose }: StepPanelProps) {
  const step =
    visits.find((visit) => visit.path === path) ??
    visits.findLast(({ isPart, id }) => !isPart && id === name) ??
    visits.findLast(({ isPart }) => !isPart);
  const choices = [...new Set([...(step && visits.length > MOST_VISITS ? [step] : []), ...visits.slice(-MOST_VISITS)])];
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    if (matchMedia(ONE_COLUMN).matches) panel.current?.scrollIntoView({ block: 'nearest' });
  }, []);
  return (
    <section ref={panel} aria-label="Step" className="scroll-m-5 space-y-4">
      <header className="flex items-center gap-2">
        <h2 className="min-w-0 font-semibold wrap-anywhere">{name}</h2>
        {step && <StatusBadge status={step.status} />}
        {step?.reused && <Badge>Reused</Badge>}
        {step?.undone && <Badge>Undone</Badge>}
        {step?.reconciled && <Badge>Reconciled</Badge>}
        <Button
          variant="ghost"
          size="icon"
          aria-label="Close the step"
          className="-my-2 -mr-2 ml-auto"
          onClick={onClose}
        >
          <X />
        </Button>
      </header>
      {step?.policy && (
        <p className="text-muted-foreground wrap-anywhere">
          {step.policy.verdict === 'denied' ? 'Denied' : 'Approval required'} by policy: {step.policy.rules.join(', ')}
        </p>
      )}
      {!step && <p className="text-muted-foreground">The run has not reached this step.</p>}
      {step && visits.length > 1 && (
        <Select
          aria-label="Visit, turn or call"
          value={step.path}
          onChange={({ target }) => onSelect(visits.find((visit) => visit.path === target.value) ?? step)}
        >
          {choices.map((visit) => (
            <option key={visit.path} value={visit.path}>
              {[visit.path, describeTarget(visit), visit.status].filter(Boolean).join(' · ')}
            </option>
          ))}
        </Select>
      )}
      {step?.probes && (
        <ol aria-label="Probes" className="space-y-1 text-muted-foreground">
          {step.probes.map(({ message }, place) => (
            <li key={place} className="wrap-anywhere">
              {message}
            </li>
          ))}
        </ol>
      )}
      {step && <StepThreadLink step={step} visits={visits} />}
      {step && <Details key={step.path} step={step} />}
      {step && onRetry && !/:(undo|settle|probe)$/.test(step.id) && (
        <Button onClick={() => onRetry(step)}>
          <RotateCcw /> Retry from this step
        </Button>
      )}
    </section>
  );
}

function Details({ step }: { readonly step: LiveStep }) {
  const { progress, error } = step;
  return (
    <>
      {error && (
        <Notice tone="danger" title={error.outcome === 'unknown' && 'The call may have had its effect'}>
          <p className="max-h-60 overflow-hidden whitespace-pre-wrap">{error.message}</p>
        </Notice>
      )}
      {step.warning && <Notice tone="warning">{step.warning}</Notice>}
      {progress && step.ended_at === null && (
        <Section title="Progress">
          {Boolean(progress.total) && (
            <progress
              aria-label="Progress"
              className="block h-2 w-full overflow-hidden rounded-full"
              max={progress.total}
              value={progress.progress}
            />
          )}
          <p className="text-xs wrap-anywhere">
            {progress.progress}
            {progress.total !== undefined && ` of ${progress.total}`}
            {progress.message && ` · ${progress.message}`}
          </p>
        </Section>
      )}
      <Facts
        facts={{
          Calls: describeTarget(step),
          Started: new Date(step.started_at).toLocaleString(),
          Duration: <Elapsed from={step.started_at} to={step.ended_at} />,
          Attempts: step.target && step.attempts,
          Usage: step.usage && describeUsage(step.usage),
          'Error code': error?.code,
        }}
      />
      {step.failedAttempts.length > 0 && (
        <Section title="Earlier attempts">
          <ol className="list-decimal space-y-1 pl-5 text-[13px] wrap-anywhere">
            {step.failedAttempts.map((reason, index) => (
              <li key={index}>{reason}</li>
            ))}
          </ol>
        </Section>
      )}
      {step.input !== null && (
        <Section title="Input">
          <CodeBlock label="Step input" value={step.input} />
        </Section>
      )}
      {step.status === 'completed' && (
        <Section title="Output">
          <CodeBlock label="Step output" value={step.output} />
        </Section>
      )}
    </>
  );
}
