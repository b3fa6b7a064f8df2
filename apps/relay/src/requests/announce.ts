import type { PersonId } from "@crosstalk/protocol"
import type { Barred } from "../admin/people.ts"
import type { Appended } from "../identity/logs.ts"
import type { Connection } from "../socket/connection.ts"
import type { Services } from "./handlers.ts"

type Audience = Pick<Services, "connections" | "replicas">

/** Tells those who can see a log that it has grown, and closes the connections of the devices that it removed. */
export function announce(
  { connections, replicas }: Audience,
  { audience, bystanders, removed }: Appended,
  author: Connection,
): void {
  connections.tell(audience, "contacts_changed", author)
  if (bystanders?.length) connections.tellBystanders(bystanders, author)
  for (const device of removed?.devices ?? []) {
    // After the reply, since a device may remove itself.
    setImmediate(() => connections.evict(removed?.person ?? "", device))
    replicas.hint("evict", [removed?.person ?? ""], device)
  }
}

export function expel({ connections, replicas }: Audience, { person, audience }: Barred): void {
  connections.evict(person)
  replicas.hint("evict", [person])
  connections.tell(audience, "contacts_changed")
}

/** Takes the message from each session that was offered it, and has every machine delete its copies. */
export async function announceUnsending(
  { connections, dispatcher }: Pick<Services, "connections" | "dispatcher">,
  sender: PersonId,
  recipients: PersonId[],
): Promise<void> {
  if (recipients.length === 0) return
  connections.tell([sender, ...recipients], "contacts_changed")
  connections.tellHere([sender], "items_changed")
  await Promise.all(recipients.map((person) => dispatcher.sweep(person)))
}
