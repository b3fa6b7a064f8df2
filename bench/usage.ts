/** What processes cost, from Linux's /proc. */
import { readdirSync, readFileSync } from "node:fs"

const MS_PER_TICK = 10

/** A process or a thread may end at any moment. */
function read(path: string): string {
  try {
    return readFileSync(path, "utf8")
  } catch {
    return ""
  }
}

/** The CPU time of these processes and of all that they started, running or ended. */
export function cpuMs(pids: number[]): number {
  let total = 0
  for (const pid of pids) {
    const stat = read(`/proc/${pid}/stat`)
    if (!stat) continue
    const [endedUser, endedSystem] = stat
      .slice(stat.lastIndexOf(")") + 2)
      .split(" ")
      .slice(13, 15)
    total += (Number(endedUser) + Number(endedSystem)) * MS_PER_TICK
    for (const thread of readdirSync(`/proc/${pid}/task`)) {
      const task = `/proc/${pid}/task/${thread}`
      total += Number(read(`${task}/schedstat`).split(" ")[0]) / 1e6
      total += cpuMs((read(`${task}/children`).match(/\d+/g) ?? []).map(Number))
    }
  }
  return total
}

function statusBytes(pid: number, field: string): number {
  return Number(new RegExp(`^${field}:\\s+(\\d+) kB`, "m").exec(read(`/proc/${pid}/status`))?.[1]) * 1024
}

export const residentBytes = (pid: number): number => statusBytes(pid, "VmRSS")
export const peakResidentBytes = (pid: number): number => statusBytes(pid, "VmHWM")
