import { type Hash, MINUTE_MS, Refused, SECOND_MS } from "@crosstalk/protocol"
import { isNewerThanOurs } from "../base/installer.ts"
import { isPrivate, shellWord } from "../base/platform.ts"
import { compareVersions, VERSION } from "../base/version.ts"
import { type Obstacle, proxyRemedy } from "../connection/obstacles.ts"
import { proxyAgentFor } from "../connection/proxy.ts"
import type { IdentityParts } from "../identity/parts.ts"
import { roomAddress } from "../identity/room-names.ts"
import { homePath } from "../store/home.ts"
import { type Finding, failed, ok, unproved } from "./finding.ts"

const OLDEST_NODE = "20.19"
const MAX_SKEW_MS = 2 * MINUTE_MS

export function checkNode(version = process.versions.node): Finding {
  return compareVersions(version, OLDEST_NODE) >= 0
    ? ok(version)
    : failed(`${version} is too old.`, `Install Node ${OLDEST_NODE} or later.`)
}

export function checkPermissions(home: string): Finding {
  const keys = homePath(home, "keys")
  return isPrivate(keys)
    ? ok("no other user can read the keys")
    : failed(`Other users have access to ${keys}.`, `chmod 600 ${shellWord(keys)}`)
}

/** One attempt to connect. A failure is reported by the check for the step that caused it. */
export class ConnectionChecks {
  readonly #parts: Pick<IdentityParts, "membership" | "connection" | "contacts">
  readonly #failure: Promise<Error | undefined>

  constructor(parts: Pick<IdentityParts, "membership" | "connection" | "contacts">) {
    this.#parts = parts
    this.#failure = parts.connection.connect().then(
      () => undefined,
      (error: Error) => error,
    )
  }

  async proxy(): Promise<Finding> {
    const { relay } = this.#parts.membership
    // It fails for a setting that is no URL.
    const agent = await proxyAgentFor(relay)
    if (!agent) return ok("none")
    // The host alone: the URL may hold a password.
    const { host } = agent.proxy
    const obstacle = await this.#obstacle()
    if (!obstacle || obstacle.step === "tls" || obstacle.step === "http") return ok(host)
    return failed(`No way to the relay by ${host} (${obstacle.cause}).`, obstacle.remedy ?? proxyRemedy(relay))
  }

  async tls(): Promise<Finding> {
    if (!this.#parts.membership.relay.startsWith("https:")) return ok("not used: the relay is on plain http")
    const obstacle = await this.#obstacle()
    if (!obstacle || obstacle.step === "http") return ok("the certificate is trusted")
    if (!obstacle.remedy) return unproved("the relay did not answer")
    return failed(`No secure connection (${obstacle.cause}).`, obstacle.remedy)
  }

  async relay(): Promise<Finding> {
    const failure = await this.#failure
    if (failure) throw failure
    const hello = await this.#parts.connection.connect()
    const upgrade = isNewerThanOurs(hello) ? `. It runs ${hello.release}, which \`crosstalk upgrade\` installs` : ""
    return ok(
      `${this.#parts.membership.relay} speaks protocol ${hello.protocol}, as crosstalk ${VERSION} does${upgrade}`,
    )
  }

  /** Connecting has already mended all that can mend itself. */
  logs(): Finding {
    const { contacts } = this.#parts
    const { people, rooms } = contacts
    const nameOf = (id: Hash): string => (rooms.get(id) ? roomAddress(contacts, id) : contacts.handleOf(id))
    const forked = [...people.forked, ...rooms.forked]
    if (forked.length > 0)
      return failed(
        `The relay's history of ${forked.map(nameOf).join(", ")} does not verify, so nothing is sent there.`,
        "Tell the relay's operator. Its database was altered, and must be restored from a backup.",
      )
    const refused = [people, rooms].flatMap((book) =>
      [...book.refused].map((id) => ({ id, path: book.files.pathOf(id) })),
    )
    if (refused.length > 0)
      return failed(
        `The relay has lost changes to ${refused.map(({ id }) => nameOf(id)).join(", ")}, and will not take them back from this machine.`,
        `Have the others connect, since it may take them from another machine. If it does not, accept its version with \`rm ${refused.map(({ path }) => shellWord(path)).join(" ")}\`, and then repeat any removal that is missing from \`crosstalk device list\` or \`crosstalk room list\`.`,
      )
    const exposed = people
      .all()
      .filter(({ id, state }) => state.keyExposed && (id === contacts.self || contacts.isPeer(id)))
    if (exposed.length > 0)
      return failed(
        `${exposed.map(({ id }) => nameOf(id)).join(", ")} must make a new key, since devices were removed both before and after a restore.`,
        "Ask them to run any crosstalk command. If they have no device left, an admin runs `crosstalk admin invite --replace HANDLE`.",
      )
    return ok("the relay has all that this machine has")
  }

  clock(): Finding {
    const aheadMs = Date.now() - this.#parts.contacts.relayTime().getTime()
    if (Math.abs(aheadMs) <= MAX_SKEW_MS)
      return ok(`within ${Math.ceil(Math.abs(aheadMs) / SECOND_MS) || 1} s of the relay's`)
    return failed(
      `This machine is ${Math.round(Math.abs(aheadMs) / MINUTE_MS)} minutes ${aheadMs > 0 ? "ahead of" : "behind"} the relay.`,
      "Turn on automatic time on whichever of the two is wrong.",
    )
  }

  async #obstacle(): Promise<Obstacle | undefined> {
    const failure = await this.#failure
    return failure instanceof Refused && failure.refusal.code === "unreachable" ? failure.refusal : undefined
  }
}
