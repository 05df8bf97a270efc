import { Check, Copy } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import { Button } from './button.tsx';

/** A result may be many megabytes, which would freeze the page. */
const SHOWN_AT_FIRST = 20_000;

/** Text as it is, and any other value as indented JSON. */
export function CodeBlock({ label, value }: { readonly label: string; readonly value: unknown }) {
  const text = useMemo(() => (typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? '')), [value]);
  const [shown, setShown] = useState(SHOWN_AT_FIRST);
  return (
    <div className="relative min-w-0 rounded-lg bg-muted">
      <pre
        role="group"
        aria-label={label}
        tabIndex={0}
        className="max-h-80 min-h-10 overflow-auto rounded-lg py-2.5 pr-10 pl-3 font-mono text-xs/5 whitespace-pre-wrap wrap-anywhere"
      >
        {text.slice(0, shown)}
      </pre>
      <CopyButton text={text} what={label} className="absolute top-1 right-1" />
      {text.length > shown && (
        <Button size="sm" className="m-2" onClick={() => setShown(shown * 5)}>
          Show more ({(text.length - shown).toLocaleString('en')} characters left)
        </Button>
      )}
    </div>
  );
}

function CopyButton({ text, what, className }: Readonly<Record<'text' | 'what' | 'className', string>>) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setCopied(false), copied ? 1500 : 0);
    return () => clearTimeout(timer);
  }, [copied]);
  // Browsers give no clipboard to a page that came over plain HTTP from another machine.
  if (!isSecureContext) return null;
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => setCopied(true),
      () => setCopied(false),
    );
  return (
    <Button variant="ghost" size="icon" aria-label={`Copy: ${what}`} className={className} onClick={() => void copy()}>
      {copied ? <Check className="text-success" /> : <Copy className="opacity-70" />}
    </Button>
  );
}
