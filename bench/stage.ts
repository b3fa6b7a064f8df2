import assert from "node:assert/strict"
import { type Machine, pairedMachines, type RelayProcess, type Session, stop } from "@crosstalk/test/machine"
import { sharedProject } from "@crosstalk/test/project"
import { until } from "@crosstalk/test/until"
import type { Release } from "./release.ts"

export const SESSION_ENV = { CROSSTALK_WAKE: "channel" }

/** A relay process and two paired people, each on a scratch machine. */
export interface Stage {
  release: Release
  /** The relay's process, and any database server's. */
  serverPids: number[]
  relay: RelayProcess
  paul: Machine
  marie: Machine
  /** Gives each of them one idle session for as long as `work` takes. */
  withSessions<Value>(work: (paul: Session, marie: Session) => Promise<Value>): Promise<Value>
  /** Puts each of them in a fresh clone of one project for as long as `work` takes. */
  inClones<Value>(work: () => Promise<Value>): Promise<Value>
  /** In the clones, with the sessions. */
  inProject<Value>(work: (paul: Session, marie: Session) => Promise<Value>): Promise<Value>
  close(): Promise<void>
}

export async function openStage(
  relayEnv: Record<string, string>,
  release: Release,
  databasePids: number[],
): Promise<Stage> {
  const { relay, paul, marie } = await pairedMachines(relayEnv, release.command)
  await Promise.all([paul, marie].map(prepare))
  const stage: Stage = {
    release,
    relay,
    serverPids: [relay.process.pid as number, ...databasePids],
    paul,
    marie,
    close: () => stop(relay.process),
    async withSessions(work) {
      const sessions = await Promise.all([paul.session({ env: SESSION_ENV }), marie.session({ env: SESSION_ENV })])
      try {
        for (const session of sessions) {
          const seesOther = async (): Promise<boolean> => (await session.use("peers")).includes(": idle")
          assert(await until(seesOther), "A session did not come online.")
        }
        return await work(...sessions)
      } finally {
        await Promise.all(sessions.map((session) => stop(session.process, "SIGTERM")))
      }
    },
    inProject: (work) => stage.inClones(() => stage.withSessions(work)),
    async inClones(work) {
      const folders = [paul.cwd, marie.cwd] as const
      const clone = sharedProject()
      paul.cwd = clone()
      marie.cwd = clone()
      try {
        return await work()
      } finally {
        paul.cwd = folders[0]
        marie.cwd = folders[1]
      }
    },
  }
  return stage
}

/** Each person's set-up, before any session opens. A budget would hold back the notices that are being timed. */
async function prepare(person: Machine): Promise<void> {
  await person.json("attention", "--notices", "off", "--exchanges", "off")
}
