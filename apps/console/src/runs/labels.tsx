import { Link } from 'react-router';
import { Badge } from '../ui/badge.tsx';

/** Each leads to the runs that have it. */
export function Labels({
  labels,
  most,
}: {
  readonly labels: Readonly<Record<string, string>>;
  readonly most?: number;
}) {
  const all = Object.entries(labels);
  const shown = all.slice(0, most);
  return (
    <span className="my-0.5 flex flex-wrap gap-1 empty:hidden">
      {shown.map(([name, value]) => (
        <Link
          key={name}
          to={`/runs?${new URLSearchParams({ label: `${name}:${value}` })}`}
          title={`${name}: ${value}`}
          className="relative z-10 flex max-w-full"
        >
          <Badge className="max-w-full hover:text-foreground">
            <span className="max-w-56 truncate">
              {name}: {value}
            </span>
          </Badge>
        </Link>
      ))}
      {all.length > shown.length && <Badge>+{all.length - shown.length}</Badge>}
    </span>
  );
}
