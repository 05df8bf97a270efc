import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';

/** More than any screen holds. */
const WINDOW = 80;
const ABOVE = 10;

interface LongListProps<Item> {
  readonly label: string;
  readonly items: readonly Item[];
  readonly rowHeight: number;
  readonly children: (item: Item) => ReactNode;
}

/** Draws only the rows near the view. Once it is scrolled to its end, it stays there as rows are added. */
export function LongList<Item>({ label, items, rowHeight, children }: LongListProps<Item>) {
  const box = useRef<HTMLDivElement>(null);
  const followsEnd = useRef(false);
  const [top, setTop] = useState(0);
  const first = Math.max(0, Math.min(top - ABOVE, items.length - WINDOW));
  const height = items.length * rowHeight;
  useLayoutEffect(() => {
    if (followsEnd.current) box.current?.scrollTo(0, height);
  }, [height]);
  return (
    <div
      ref={box}
      role="region"
      aria-label={label}
      tabIndex={0}
      className="h-full overflow-y-auto -outline-offset-2 [overflow-anchor:none]"
      onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
        followsEnd.current = scrollTop + clientHeight >= scrollHeight - rowHeight;
        setTop(Math.floor(scrollTop / rowHeight));
      }}
    >
      <ol style={{ height, paddingTop: first * rowHeight }}>
        {items.slice(first, first + WINDOW).map((item, index) => (
          <li
            key={first + index}
            aria-posinset={first + index + 1}
            aria-setsize={items.length}
            style={{ height: rowHeight }}
          >
            {children(item)}
          </li>
        ))}
      </ol>
    </div>
  );
}
