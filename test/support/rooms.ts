import type { RoomView } from "@crosstalk/client"
import { parseLink } from "@crosstalk/protocol"
import { Person } from "./person.ts"

export const yes = async (): Promise<void> => {}

/** A room of `admin` and these peers of theirs. */
export async function gather(name: string, admin: Person, members: Person[], team = false): Promise<RoomView> {
  const room = await admin.account.rooms.create(name, team)
  for (const { account } of members) {
    await admin.account.rooms.invite(name, account.handle)
    await account.rooms.accept(name, yes)
  }
  for (const { parts } of [admin, ...members]) await parts.contacts.sync()
  return room
}

export async function joinBy(link: string, name: string): Promise<Person> {
  const person = await Person.join(link, name)
  await person.account.peers.useLink(parseLink(link), yes)
  return person
}
