import { acceptInvitation, createRoom, inviteToRoom, type RoomView, useLink } from "@crosstalk/client"
import { parseLink } from "@crosstalk/protocol"
import { Person } from "./person.ts"

export const yes = async (): Promise<void> => {}

/** A room of `admin` and these peers of theirs. */
export async function gather(name: string, admin: Person, members: Person[], team = false): Promise<RoomView> {
  const room = await createRoom(admin.client, name, team)
  for (const { client } of members) {
    await inviteToRoom(admin.client, name, client.handle)
    await acceptInvitation(client, name, yes)
  }
  for (const { client } of [admin, ...members]) await client.contacts.sync()
  return room
}

export async function joinBy(link: string, name: string): Promise<Person> {
  const person = await Person.join(link, name)
  await useLink(person.client, parseLink(link), yes)
  return person
}
