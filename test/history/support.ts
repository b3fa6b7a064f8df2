import { readdirSync } from "node:fs"
import { join } from "node:path"
import type { Found } from "@crosstalk/client"
import { homePath } from "@crosstalk/client/home"
import type { Person } from "../support/person.ts"
import type { TestRelay } from "../support/relay.ts"

export const searchBy = (person: Person, words: string, before?: number) =>
  person.account.messages.search(words, before)
export const threadBy = (person: Person, name: string) => person.account.messages.thread(name)
export const textsOf = ({ messages }: Found) => messages.map(({ message }) => message.content.text)
export const found = async (person: Person, words: string) => textsOf(await searchBy(person, words))

export const folderOf = ({ home }: { home: string }) => homePath(home, "history")
export const filesOf = (person: { home: string }) =>
  readdirSync(folderOf(person)).map((name) => join(folderOf(person), name))

/** The list grows by each delivery that the relay hands over in a page of history from now on. */
export function watchPages(relay: TestRelay): string[] {
  const fetched: string[] = []
  relay.wire.toClient = (frame) => {
    for (const { delivery } of frame.result?.mail ?? []) fetched.push(delivery)
    return [frame]
  }
  return fetched
}

export async function sendMany(from: Person, to: string, count: number): Promise<void> {
  await Promise.all(Array.from({ length: count }, (_, index) => from.send(to, `filler ${index}`)))
}
