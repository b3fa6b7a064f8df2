import { MAX_PAGE_DELIVERIES, MIB } from "@crosstalk/protocol"

export const MAX_PAGE_BYTES = MIB
/** Deleting mail writes about as many bytes to the database's log. */
export const DELETED_BYTES_AT_ONCE = 4 * MIB

/** As many items as fit in one frame or in `maxBytes`, and always at least one. */
export function firstPage<Item extends { bytes: number }>(items: Iterable<Item>, maxBytes = MAX_PAGE_BYTES): Item[] {
  const page: Item[] = []
  let bytes = 0
  for (const item of items) {
    bytes += item.bytes
    if (page.length === MAX_PAGE_DELIVERIES || (page.length > 0 && bytes > maxBytes)) break
    page.push(item)
  }
  return page
}
