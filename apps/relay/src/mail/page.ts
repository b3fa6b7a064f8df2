import { MAX_PAGE_DELIVERIES, MIB } from "@crosstalk/protocol"

export const MAX_PAGE_BYTES = MIB

/** As many items as fit in one frame, and always at least one. */
export function firstPage<Item extends { bytes: number }>(items: Iterable<Item>): Item[] {
  const page: Item[] = []
  let bytes = 0
  for (const item of items) {
    bytes += item.bytes
    if (page.length === MAX_PAGE_DELIVERIES || (page.length > 0 && bytes > MAX_PAGE_BYTES)) break
    page.push(item)
  }
  return page
}
