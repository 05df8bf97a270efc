import type { WorkItem } from '@belay/client';
import { Check, Pencil, X } from 'lucide-react';
import { Section } from '../ui/facts.tsx';
import { Ago } from '../ui/time.tsx';

/** What an approval has had, and what it still needs. */
export function Quorum({ item: { quorum, answers, status } }: { readonly item: WorkItem }) {
  if (!quorum) return null;
  const missing = status === 'open' ? quorum.rules.filter((rule) => rule.missing > 0) : [];
  const needs = missing.map(
    (rule) =>
      `Needs ${rule.missing} more from ${rule.approvers?.join(' or ') ?? 'anyone who may approve'}${rule.policy ? ` (${rule.policy})` : ''}.`,
  );
  return (
    <Section title={`Approvals: ${quorum.given} of ${quorum.needed}`}>
      <ul className="space-y-1 wrap-anywhere">
        {answers.map(({ by, at, approved, edited, comment, void: isVoid }) => {
          const Icon = edited ? Pencil : approved ? Check : X;
          return (
            <li key={`${by} ${at}`} className="flex items-start gap-2">
              <Icon className="mt-0.5 size-4 shrink-0 text-muted-foreground" />
              <span className={isVoid ? 'min-w-0 flex-1 text-muted-foreground' : 'min-w-0 flex-1'}>
                {by} {edited ? 'edited the arguments and approved' : approved ? 'approved' : 'rejected'}
                {isVoid && ' (void after an edit)'}
                {comment && `: ${comment}`}
              </span>
              <span className="shrink-0 text-xs text-muted-foreground">
                <Ago at={at} />
              </span>
            </li>
          );
        })}
        {[...new Set(needs)].map((need) => (
          <li key={need} className="text-muted-foreground">
            {need}
          </li>
        ))}
      </ul>
    </Section>
  );
}
