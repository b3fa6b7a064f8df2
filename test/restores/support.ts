import { join } from "node:path"
import { restoreBackup } from "@crosstalk/relay"
import { describe } from "vitest"
import type { Person } from "../support/person.ts"
import { onEachDatabase, type TestRelay, type TestRelayOptions } from "../support/relay.ts"
import { scratchFolder } from "../support/scratch.ts"

/** Copies the database, and gives the function that puts the copy back. */
export type BackUp = (relay: TestRelay, admin: Person) => Promise<() => Promise<void>>

const byBackup: BackUp = async (relay, admin) => {
  const path = join(scratchFolder("backups"), "relay.backup")
  await once(admin, ({ account }) => account.admin.backUp(path, () => {}))
  return async () => {
    await relay.stop()
    await relay.empty()
    await restoreBackup(relay.database.orm, path)
    await relay.start()
  }
}

/** Row for row, as a snapshot or a failover leaves them, and with no word to the relay. */
export async function snapshot(relay: TestRelay): Promise<() => Promise<unknown>> {
  const copy = `copy_${Math.random().toString(36).slice(2)}`
  const forEachTable = (before: string, statement: string) =>
    relay.database.prepare(`do $$ declare name text; begin ${before};
      for name in select quote_ident(tablename) from pg_tables where schemaname = 'public' order by tablename <> 'people'
      loop execute replace('${statement}', 'TABLE', name); end loop; end $$`)()
  await forEachTable(`create schema ${copy}`, `create table ${copy}.TABLE as select * from public.TABLE`)
  const tables = "(select string_agg(quote_ident(tablename), ',') from pg_tables where schemaname = 'public')"
  return () =>
    forEachTable(
      `execute 'truncate ' || ${tables}`,
      `insert into public.TABLE overriding system value select * from ${copy}.TABLE`,
    )
}

const bySnapshot: BackUp = async (relay) => {
  const putBack = await snapshot(relay)
  return async () => {
    await relay.stop()
    await putBack()
    await relay.start()
  }
}

type NewRelay = (options?: TestRelayOptions) => Promise<TestRelay>

/** Declares the tests once for each way of losing data, each on a database of its own kind. */
export function afterEachLoss(declare: (newRelay: NewRelay, backUp: BackUp) => void): void {
  describe("after a restore", () => onEachDatabase((newRelay) => declare(newRelay, byBackup), ["embedded"]))
  describe("after a rollback", () => onEachDatabase((newRelay) => declare(newRelay, bySnapshot), ["PostgreSQL"]))
}

/** As one command: it connects, works and leaves, so that the machine learns nothing afterwards. */
export async function once<Value>(machine: Person, work: (person: Person) => Promise<Value>): Promise<Value> {
  const person = machine.again()
  try {
    await person.account.refresh()
    return await work(person)
  } finally {
    await person.account.close()
  }
}

export async function connect(...machines: Person[]): Promise<void> {
  for (const machine of machines) await once(machine, async () => {})
}

export async function shutDown(...machines: Person[]): Promise<void> {
  for (const { account } of machines) await account.close()
}

export const deviceNames = (machine: Person): Promise<string[]> =>
  once(machine, async ({ account }) => (await account.devices.list()).map(({ name }) => name).slice(1))

export const doctor = (machine: Person) => once(machine, async ({ account }) => account.checkConnection().logs())

export const readTexts = (machine: Person): Promise<string[]> => once(machine, (person) => person.readTexts())

export const send = (machine: Person, to: string, text: string) => once(machine, (person) => person.send(to, text))
