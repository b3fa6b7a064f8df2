import type { Measure } from "./measure.ts"
import { burst } from "./measures/burst.ts"
import { cli } from "./measures/cli.ts"
import { definitions } from "./measures/definitions.ts"
import { disk } from "./measures/disk.ts"
import { hooks } from "./measures/hooks.ts"
import { notice } from "./measures/notice.ts"
import { peers } from "./measures/peers.ts"
import { read } from "./measures/read.ts"
import { startup } from "./measures/startup.ts"

export const MEASURES: Measure[] = [notice, read, peers, burst, cli, startup, hooks, definitions, disk]
