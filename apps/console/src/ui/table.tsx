import type { ReactNode } from 'react';
import { Card } from './card.tsx';

interface TableProps {
  readonly label: string;
  readonly columns: readonly string[];
  /** Classes for the table, such as those that leave columns out on a phone. */
  readonly className?: string;
  /** Plain `tr` and `td` elements. A link with the class `after:absolute after:inset-0` covers its whole row. */
  readonly children: ReactNode;
}

export function Table({ label, columns, className = '', children }: TableProps) {
  return (
    <Card className="relative overflow-x-auto">
      <table aria-label={label} className={`w-full text-left ${className}`}>
        <thead className="text-xs text-muted-foreground">
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col" className="px-3 py-2.5 sm:px-4 font-medium whitespace-nowrap">
                {column || <span className="sr-only">Actions</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="[&_td]:px-3 sm:[&_td]:px-4 [&_td]:py-2.5 [&_tr]:relative [&_tr]:border-t [&_tr:hover]:bg-muted/50">
          {children}
        </tbody>
      </table>
    </Card>
  );
}
