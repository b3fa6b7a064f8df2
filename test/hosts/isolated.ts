/** Runs the host tests: `[--newest] [VITEST_ARGUMENT...]`. With `--install`, it only installs the hosts. */
import { obstacleToHosts, withLoopbackOnly } from "../support/isolation.ts"
import { NEWEST } from "./support/release.ts"

const args = process.argv.slice(2)
if (args.includes("--newest")) process.env[NEWEST] = "1"

const obstacle = obstacleToHosts()
if (obstacle) {
  console.error(`The host tests cannot run: ${obstacle}`)
  process.exit(1)
}
if (args.includes("--install")) process.exit(0)
const vitest = ["node_modules/.bin/vitest", "run", "--project", "hosts", ...args.filter((arg) => arg !== "--newest")]
process.exit(withLoopbackOnly(vitest).status ?? 1)
