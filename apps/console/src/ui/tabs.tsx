import type { KeyboardEvent } from 'react';
import { twMerge } from 'tailwind-merge';

interface TabsProps<Id extends string> {
  readonly label: string;
  readonly tabs: readonly { readonly id: Id; readonly label: string }[];
  readonly value: Id;
  readonly onChange: (id: Id) => void;
  readonly className?: string;
}

/** The strip alone. The arrow keys move along it. */
export function Tabs<Id extends string>({ label, tabs, value, onChange, className }: TabsProps<Id>) {
  const move = (event: KeyboardEvent<HTMLElement>, from: number) => {
    const step = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[event.key];
    if (step === undefined) return;
    const to = (from + step) % tabs.length;
    onChange(tabs[to]?.id ?? value);
    event.currentTarget.parentElement?.querySelectorAll('button')[to]?.focus();
  };
  return (
    <div role="tablist" aria-label={label} className={twMerge('inline-flex rounded-lg bg-muted p-0.5', className)}>
      {tabs.map((tab, index) => (
        <button
          key={tab.id}
          type="button"
          role="tab"
          aria-selected={tab.id === value}
          tabIndex={tab.id === value ? 0 : -1}
          onClick={() => onChange(tab.id)}
          onKeyDown={(event) => move(event, index)}
          className="h-7 rounded-md px-3 text-[13px] font-medium whitespace-nowrap text-muted-foreground hover:text-foreground aria-selected:bg-card aria-selected:text-foreground aria-selected:shadow-xs"
        >
          {tab.label}
        </button>
      ))}
    </div>
  );
}
