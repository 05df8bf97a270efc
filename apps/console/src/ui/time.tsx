import { useEffect, useState } from 'react';

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;
const relative = new Intl.RelativeTimeFormat('en');

/** The time, renewed at this interval. With null it stands still. */
export function useNow(everyMs: number | null): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (everyMs === null) return undefined;
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}

export function Ago({ at }: { readonly at: string }) {
  const age = useNow(30_000) - Date.parse(at);
  const unit = UNITS.find(([, ms]) => age >= ms);
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()} className="whitespace-nowrap">
      {unit ? relative.format(-Math.floor(age / unit[1]), unit[0]) : 'just now'}
    </time>
  );
}

/** Counts on while there is no end. */
export function Elapsed({ from, to }: { readonly from: string; readonly to: string | null }) {
  const now = useNow(to === null ? 1000 : null);
  const ms = Math.max(0, (to === null ? now : Date.parse(to)) - Date.parse(from));
  return (
    <span className="whitespace-nowrap tabular-nums">
      {to === null && ms < 60_000 ? `${Math.floor(ms / 1000)} s` : formatDuration(ms)}
    </span>
  );
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 60) return `${minutes} min ${Math.floor(ms / 1000) % 60} s`;
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? `${hours} h ${minutes % 60} min` : `${Math.floor(hours / 24)} d ${hours % 24} h`;
}
