import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useRef } from "react";

interface Props<T> {
  items: T[];
  keyOf: (item: T, index: number) => string;
  /** An estimate; each row is measured when it is drawn. */
  rowHeight: number;
  nothing: string;
  children: (item: T, index: number) => ReactNode;
}

/** A scrolling list in which only the rows in view exist. */
export function VirtualList<T>({ items, keyOf, rowHeight, nothing, children }: Props<T>) {
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 2,
  });
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll rows that hold no control.
    <div className="scroller" ref={scroller} tabIndex={0}>
      {items.length === 0 && <p className="nothing">{nothing}</p>}
      <ul className="virtual" style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => {
          const item = items[index] as T;
          return (
            <li key={keyOf(item, index)} ref={rows.measureElement} data-index={index} style={{ top: start }}>
              {children(item, index)}
            </li>
          );
        })}
      </ul>
    </div>
  );
}
