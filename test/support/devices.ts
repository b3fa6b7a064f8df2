import { type Code, linkThisDevice } from "@crosstalk/client/codes"
import { Person } from "./person.ts"
import { scratchFolder } from "./scratch.ts"

/** Starts the offering side, and gives its code as soon as it shows one. */
export function offering<Value>(
  offer: (show: (code: Code) => Promise<void>) => Promise<Value>,
): Promise<{ code: string; done: Promise<Value> }> {
  return new Promise((resolve, reject) => {
    const done = offer(async ({ slot, words }) => resolve({ code: `${slot}-${words}`, done }))
    done.catch(reject)
  })
}

export async function secondMachine(person: Person, name = "desktop"): Promise<Person> {
  const home = scratchFolder("home")
  const { code, done } = await offering((show) => person.account.devices.offerLink(show))
  await Promise.all([linkThisDevice(home, person.parts.membership.relay, code, name), done])
  const machine = new Person(home)
  await machine.parts.connection.connect()
  return machine
}
