/** The addresses under which people commit. They leave a machine only as keyed hashes, which the relay cannot test. */
import { type BlindName, type PersonLog, type PresenceGrant, Refused } from "@crosstalk/protocol"
import { keyedHash } from "./blind.ts"

/** Takes `marie@example.com`, and `Marie <marie@example.com>` as git prints it. */
export function emailIn(typed: string): string | undefined {
  const bare = /<([^<>]*)>\s*$/.exec(typed)?.[1] ?? typed
  return /^(?:mailto:)?([^\s@/,]+@[^\s@/,]+)$/.exec(bare.normalize("NFKC").trim().toLowerCase())?.[1]
}

export function blindEmail(salt: string, email: string): BlindName {
  return keyedHash(salt, ["email", email])
}

/** Nothing proves a claim, so an address that two people claim reaches neither. */
export async function whoCommitsAs(
  email: string,
  people: PersonLog[],
  grantOf: (person: PersonLog) => Promise<PresenceGrant | undefined>,
): Promise<PersonLog> {
  const grants = await Promise.all(people.map(grantOf))
  const claimants = people.filter((_, index) => grants[index]?.emails?.includes(blindEmail(grants[index].salt, email)))
  const handles = (list: PersonLog[]): string[] => list.map(({ state }) => state.handle).sort()
  const [first, second] = claimants
  if (!first) throw new Refused({ code: "unknown_address", known: handles(people), email })
  if (second) throw new Refused({ code: "ambiguous_address", candidates: handles(claimants), email })
  return first
}
