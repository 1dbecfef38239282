export interface Row<Item> {
  element: HTMLElement;
  update(item: Item, index: number): void;
}

/** Returns a function that makes `parent` show some items. A row lasts as long as its key, and so does its focus. */
export function keyedList<Item>(
  parent: HTMLElement,
  keyOf: (item: Item) => string | number,
  makeRow: (first: Item) => Row<Item>,
): (items: Item[]) => void {
  const rows = new Map<string | number, Row<Item>>();
  return (items) => {
    const focused = parent.contains(document.activeElement) ? (document.activeElement as HTMLElement) : undefined;
    const wanted = new Set(items.map(keyOf));
    for (const [key, row] of rows) {
      if (wanted.has(key)) continue;
      row.element.remove();
      rows.delete(key);
    }
    items.forEach((item, index) => {
      const row = rows.get(keyOf(item)) ?? makeRow(item);
      rows.set(keyOf(item), row);
      row.update(item, index);
      if (parent.children[index] !== row.element) parent.insertBefore(row.element, parent.children[index] ?? null);
    });
    if (focused && focused !== document.activeElement) {
      // Not the next row's button: a second press would then act on somebody else.
      parent.tabIndex = -1;
      (focused.isConnected ? focused : parent).focus({ preventScroll: true });
    }
  };
}
