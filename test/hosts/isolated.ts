import { obstacleToClaude, withLoopbackOnly } from "../support/isolation.ts"

const obstacle = obstacleToClaude()
if (obstacle) {
  console.error(`The host tests cannot run: ${obstacle}`)
  process.exit(1)
}
const vitest = ["node_modules/.bin/vitest", "run", "--project", "hosts", ...process.argv.slice(2)]
process.exit(withLoopbackOnly(vitest).status ?? 1)
