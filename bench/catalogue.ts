import type { Measure } from "./measure.ts"
import { abuse } from "./measures/abuse.ts"
import { ask } from "./measures/ask.ts"
import { backup } from "./measures/backup.ts"
import { burst } from "./measures/burst.ts"
import { cli } from "./measures/cli.ts"
import { decide } from "./measures/decide.ts"
import { definitions } from "./measures/definitions.ts"
import { disk } from "./measures/disk.ts"
import { distant } from "./measures/distant.ts"
import { firstStart } from "./measures/first-start.ts"
import { footprint } from "./measures/footprint.ts"
import { handoff } from "./measures/handoff.ts"
import { history } from "./measures/history.ts"
import { hooks } from "./measures/hooks.ts"
import { idle } from "./measures/idle.ts"
import { inbox } from "./measures/inbox.ts"
import { notice } from "./measures/notice.ts"
import { overlap } from "./measures/overlap.ts"
import { peers } from "./measures/peers.ts"
import { plugin } from "./measures/plugin.ts"
import { rare } from "./measures/rare.ts"
import { read } from "./measures/read.ts"
import { rooms } from "./measures/rooms.ts"
import { slices } from "./measures/slices.ts"
import { soak } from "./measures/soak.ts"
import { socket } from "./measures/socket.ts"
import { startup } from "./measures/startup.ts"
import { wake } from "./measures/wake.ts"

export const MEASURES: Measure[] = [
  notice,
  read,
  peers,
  burst,
  cli,
  distant,
  slices,
  ask,
  handoff,
  decide,
  rooms,
  history,
  inbox,
  startup,
  firstStart,
  backup,
  hooks,
  overlap,
  definitions,
  disk,
  footprint,
  rare,
  wake,
  plugin,
  socket,
  idle,
  soak,
  abuse,
]
