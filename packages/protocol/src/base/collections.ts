/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>()
  for (const item of items) {
    const key = keyOf(item)
    const group = groups.get(key)
    if (group) group.push(item)
    else groups.set(key, [item])
  }
  return groups
}

export function chunks<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  )
}

/** A table whose values are each made by their function, when they are first read. */
export function builtOnFirstUse<Table extends object>(makers: { [Key in keyof Table]: () => Table[Key] }): Table {
  const table = {} as Table
  for (const key in makers) {
    let value: Table[typeof key] | undefined
    Object.defineProperty(table, key, { enumerable: true, get: () => (value ??= makers[key]()) })
  }
  return table
}
