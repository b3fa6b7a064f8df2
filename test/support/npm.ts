import { delimiter } from "node:path"
import { inject } from "vitest"

const OF_THE_OUTER_RUN = /^(p?npm_|INIT_CWD$|NODE_(PATH|ENV)$)/i
const FOR_THE_REGISTRY = /^npm_config_(.*registry|.*proxy|userconfig|globalconfig|cafile|\/\/.*)$/i

/** For an install: the machine's registry settings, and nothing of the script that runs the tests. */
export function installerEnv(): NodeJS.ProcessEnv {
  const outer = Object.entries(inject("npmEnv"))
  const env = Object.fromEntries(outer.filter(([name]) => !OF_THE_OUTER_RUN.test(name) || FOR_THE_REGISTRY.test(name)))
  env.PATH = env.PATH?.split(delimiter)
    .filter((folder) => !folder.includes("node_modules"))
    .join(delimiter)
  return env
}
