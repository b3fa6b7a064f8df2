import { KIB, type MemberRequest, MINUTE_MS, type PersonId } from "@crosstalk/protocol"
import { peersOf } from "../identity/contacts.ts"
import { firstPage } from "../mail/page.ts"
import { contentsOf, dropFootprint, listFootprints, storeFootprint } from "../presence/footprints.ts"
import { RateLimit, refuseIfTooFast } from "../rate-limit.ts"
import type { MemberHandlers, Services } from "./handlers.ts"

/** Every peer in the repository downloads each one, so a large footprint counts as several. */
const PUTS_PER_MINUTE = 300
const BYTES_PER_EXTRA_PUT = 16 * KIB

type FootprintRequest = Extract<MemberRequest, `footprint.${string}`>

export function footprintHandlers(services: Services): MemberHandlers<FootprintRequest> {
  const { orm, now } = services
  const puts = new RateLimit(PUTS_PER_MINUTE, MINUTE_MS)
  return {
    async "footprint.put"(params, { person }) {
      refuseIfTooFast(await puts.spend(person, 1 + Math.floor(params.sealed.length / BYTES_PER_EXTRA_PUT)))
      await storeFootprint(orm, person, params, now())
      await announceFootprints(services, person)
    },

    async "footprint.drop"({ checkout }, { person }) {
      if (await dropFootprint(orm, person, checkout)) await announceFootprints(services, person)
    },

    async "footprint.list"({ repos, have }, { person }) {
      const listed = await listFootprints(orm, [person, ...(await peersOf(orm, person))], repos, now())
      const held = new Set(have)
      const contents = await contentsOf(orm, firstPage(listed.filter(({ version }) => !held.has(version))))
      return { footprints: listed.map(({ bytes, ...stored }) => ({ ...stored, sealed: contents.get(stored.version) })) }
    },
  }
}

export async function announceFootprints(
  { orm, connections }: Pick<Services, "orm" | "connections">,
  owner: PersonId,
): Promise<void> {
  connections.tellSoon([owner, ...(await peersOf(orm, owner))], "footprints_changed")
}
