import { LongList } from '../ui/long-list.tsx';
import type { LiveStep, LogLine } from './run-history.ts';

const LEVELS = { info: '', warning: 'text-warning', error: 'text-danger' };

const clock = new Intl.DateTimeFormat('en-GB', {
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  fractionalSecondDigits: 3,
});

interface LogProps {
  readonly lines: readonly LogLine[];
  readonly onSelect: (step: LiveStep) => void;
}

export function Log({ lines, onSelect }: LogProps) {
  return (
    <div className="h-full py-2">
      <LongList label="Log" items={lines} rowHeight={26}>
        {({ timestamp, step, level, message }) => (
          <p className="flex h-full items-center gap-4 px-5 font-mono text-xs">
            <time dateTime={timestamp} className="text-muted-foreground max-sm:hidden">
              {clock.format(Date.parse(timestamp))}
            </time>
            {step ? (
              <button
                type="button"
                className="h-full w-16 shrink-0 sm:w-32 truncate text-left text-primary hover:underline"
                onClick={() => onSelect(step)}
              >
                {step.id}
              </button>
            ) : (
              <span className="w-16 shrink-0 sm:w-32" />
            )}
            <span title={message} className={`truncate ${LEVELS[level]}`}>
              {message}
            </span>
          </p>
        )}
      </LongList>
    </div>
  );
}
