import type { ReactNode } from 'react';
import { Card } from './card.tsx';

interface TableProps {
  readonly label: string;
  readonly columns: readonly string[];
  /** Plain `tr` and `td` elements. A link with the class `after:absolute after:inset-0` covers its whole row. */
  readonly children: ReactNode;
}

export function Table({ label, columns, children }: TableProps) {
  return (
    <Card className="relative overflow-x-auto">
      <table aria-label={label} className="w-full text-left">
        <thead className="text-xs text-muted-foreground">
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col" className="px-4 py-2.5 font-medium whitespace-nowrap">
                {column || <span className="sr-only">Actions</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="[&_td]:px-4 [&_td]:py-2.5 [&_tr]:relative [&_tr]:border-t [&_tr:hover]:bg-muted/50">
          {children}
        </tbody>
      </table>
    </Card>
  );
}
