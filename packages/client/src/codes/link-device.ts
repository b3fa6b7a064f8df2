import { badInput, DeviceId, MAX_LABEL_CHARS, PersonId, PublicKey, slug } from "@crosstalk/protocol"
import * as z from "zod"
import { devicesOf, keysForNewDevice, requireRoomForDevice } from "../devices/devices.ts"
import { machineName, unlessUnknown, withSocket } from "../identity/join.ts"
import { wrapMailKey } from "../identity/mail-keys.ts"
import type { IdentityParts } from "../identity/parts.ts"
import { saveMembership } from "../store/device.ts"
import { LiveCodes } from "../store/live-codes.ts"
import { markFootprintsExplained } from "../store/published-checkouts.ts"
import { type Code, parseCode } from "./code.ts"
import { hostMeeting, joinMeeting } from "./meeting.ts"

const NewDevice = z.object({ id: DeviceId, boxKey: PublicKey, name: z.string().max(MAX_LABEL_CHARS) })

/** On a machine that has joined. Gives the new device's name. */
export async function offerDeviceLink(
  { connection, contacts, membership, home }: Pick<IdentityParts, "home" | "membership" | "connection" | "contacts">,
  show: (code: Code) => Promise<void>,
): Promise<string> {
  requireRoomForDevice(contacts.me.state)
  let forget = (): void => {}
  const meeting = await hostMeeting(connection, membership.relayId, "device", (code) => {
    forget = new LiveCodes(home).remember(code.words)
    return show(code)
  }).finally(() => forget())

  const offered = await meeting.hear(NewDevice)
  const wanted = slug(offered.name, 40) || "machine"
  await contacts.append(async () => {
    const wrap = await wrapMailKey((await contacts.mailKeys()).current, offered.boxKey)
    return { op: "add_device", device: { ...offered, name: wanted }, wrap }
  })
  await meeting.say({ person: contacts.me.id })
  return devicesOf(contacts).find(({ id }) => id === offered.id)?.name ?? wanted
}

/** On the new machine. The person's id comes through the PAKE, so the relay cannot pass off another's log. */
export async function linkThisDevice(home: string, relay: string, typed: string, name = machineName()): Promise<void> {
  const code = parseCode(typed)
  const { signing, box } = keysForNewDevice(home)
  await withSocket(relay, async (socket) => {
    const { relay: relayId, epoch } = await socket.hello
    // An address that the relay would refuse must not cost the code.
    await socket
      .login(signing)
      .then(
        () =>
          Promise.reject(
            badInput(`The keys in ${home} were already linked once. Move that folder aside and try again.`),
          ),
        unlessUnknown,
      )
    const meeting = await joinMeeting(socket, relayId, "device", code)
    await meeting.say({ id: signing.publicKey, boxKey: box.publicKey, name })
    const { person } = await meeting.hear(z.object({ person: PersonId }))
    saveMembership(home, { relay, relayId, epoch, person })
    markFootprintsExplained(home)
  })
}
