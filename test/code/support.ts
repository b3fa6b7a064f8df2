import { cpSync } from "node:fs"
import { join } from "node:path"
import { freshFence } from "@crosstalk/client"
import { downloadSlice } from "../../packages/client/src/messages/transfer.ts"
import type { Person } from "../support/person.ts"
import { onEachDatabase } from "../support/relay.ts"
import { git, scratchFolder } from "../support/scratch.ts"

export const TOKEN = `ghp_${"aB3d".repeat(9)}`
export const numbered = (count: number, word = "line") =>
  Array.from({ length: count }, (_, index) => `${word} ${index}\n`).join("")
export const status = (folder: string) => git(folder, "status", "--porcelain", "-uall")
export const headOf = (folder: string) => git(folder, "rev-parse", "HEAD")
export const remoteOf = (folder: string) => git(folder, "remote", "get-url", "origin")

const yes = async () => {}

/** What is on disk, as a tree. It stages everything. */
export function treeOf(folder: string): string {
  git(folder, "add", "--all")
  return git(folder, "write-tree")
}

export function forkOf(remote: string, name: string): string {
  const fork = scratchFolder(`${name}.git`)
  cpSync(remote, fork, { recursive: true })
  return fork
}

export function cloneOf(remote: string, ...flags: string[]): string {
  const parent = scratchFolder("clones")
  git(parent, "clone", ...flags, `file://${remote}`, "api")
  return join(parent, "api")
}

/** One person's verbs, each run in the folder that it is given. */
function actor(person: Person) {
  const run = async (folder: string, verb) => {
    const { account } = person.again(folder)
    try {
      return await verb(account)
    } finally {
      await account.close()
    }
  }
  return {
    person,
    handOff: (folder: string, more = {}) =>
      run(folder, (account) => account.messages.handOff({ to: "ben", text: "go on", ...more })),
    sendDiff: (folder: string, ref?: string) =>
      person.again(folder).send("ben", "look", { slices: [{ kind: "diff", ref }] }),
    take: (folder: string, id: string, more = {}) =>
      run(folder, (account) => account.messages.take(id, { fence: freshFence(), consent: yes, ...more })),
    done: (folder: string, messageId: string, more = {}) =>
      run(folder, (account) => account.messages.answer({ messageId, outcome: "done", consent: yes, ...more })),
    stateOf: async (id: string) => (await person.parts.inbox.get(id)).item?.state,
    slice: async (id: string, index = 0) =>
      String((await downloadSlice(person.parts.connection, (await person.parts.inbox.get(id)).message, index)).data),
  }
}

/** What is tested here does not depend on the relay's database. */
export function withAnaAndBen(declare: (pair: () => Promise<Record<"ana" | "ben", ReturnType<typeof actor>>>) => void) {
  onEachDatabase(
    (newRelay) =>
      declare(async () => {
        const { ana, ben } = await (await newRelay()).paired("ana", "ben")
        return { ana: actor(ana), ben: actor(ben) }
      }),
    ["embedded"],
  )
}
