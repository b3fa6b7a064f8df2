import { execFileSync } from "node:child_process"
import os from "node:os"
import { join } from "node:path"
import { RELEASES } from "@crosstalk/test/hosts/release"
import { CHECKOUT } from "@crosstalk/test/machine"
import { NATS, NTFY } from "./load/peer-programs.ts"
import { CURRENT, type Release, versionOf } from "./release.ts"

export interface Conditions {
  date: string
  versions: Record<string, string>
  hardware: { system: string; cpu: string; cores: number; memoryGiB: number; loadAtStart: number }
}

export function conditions(postgresBinaries: string | undefined, older: Release | undefined): Conditions {
  const postgres = postgresBinaries && execFileSync(join(postgresBinaries, "postgres"), ["-V"], { encoding: "utf8" })
  return {
    date: new Date().toISOString(),
    versions: {
      crosstalk: CURRENT.version,
      ...(older && { "older crosstalk": older.version }),
      Node: process.versions.node,
      PGlite: versionOf(join(CHECKOUT, "node_modules", "@electric-sql", "pglite")),
      PostgreSQL: postgres?.match(/\d[\w.]*/)?.[0] ?? "not installed",
      NATS: NATS?.version ?? "not installed",
      ntfy: NTFY?.version ?? "not installed",
      ...Object.fromEntries(Object.values(RELEASES).map(({ name, version }) => [name, version])),
    },
    hardware: {
      system: `${os.type()} ${os.release()} ${os.arch()}`,
      cpu: os.cpus()[0]?.model ?? "unknown CPU",
      cores: os.availableParallelism(),
      memoryGiB: Math.round(os.totalmem() / 2 ** 30),
      loadAtStart: os.loadavg()[0] ?? 0,
    },
  }
}
