import { HOST_IDS } from "@crosstalk/test/hosts/release"
import { hosted } from "../hosted/launch.ts"

// The others are slow to start, and a quick run only shows that the measure works.
export const wake = hosted("wake", (quick) => (quick ? ["claude"] : HOST_IDS))
