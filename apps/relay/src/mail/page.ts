import { MAX_PAGE_DELIVERIES, MIB } from "@crosstalk/protocol"

export const MAX_PAGE_BYTES = MIB

/** As many as one frame should carry, and always the first. */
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
