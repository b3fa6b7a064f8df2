import { execFileSync } from "node:child_process"
import { symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { BUILT, Machine } from "../support/machine.ts"
import { commit, write } from "../support/project.ts"
import { git, scratchFolder } from "../support/scratch.ts"

const PROJECT = {
  ".gitignore": "*.log\n",
  "deploy/staging.conf": "host = staging.example.com\nport = 8443\n",
  "src/cookie.ts": 'export const cookie = {\n  name: "session",\n  maxAge: 3600,\n  secure: true,\n}\n',
  "src/retry.ts": "export const attempts = 1\n",
}

/** The manual's example company: a git server with the repository acme/api, and a computer for each person. */
export class Company {
  readonly #bin = scratchFolder("bin")

  constructor() {
    const server = scratchFolder("server")
    const first = scratchFolder("api")
    git(first, "init", "-b", "main")
    commit(first, "Start the API", PROJECT)
    git(server, "clone", "--bare", first, "acme/api.git")
    const [node = "", crosstalk = ""] = BUILT
    symlinkSync(node, join(this.#bin, "node"))
    symlinkSync(crosstalk, join(this.#bin, "crosstalk"))
    // Git's command for the server is the last argument. It runs here, so the remote can have a name that looks real.
    const ssh = `#!/bin/sh\nfor last; do :; done; cd "${server}" && exec sh -c "$last"\n`
    writeFileSync(join(this.#bin, "ssh"), ssh, { mode: 0o755 })
  }

  /** Has a clone in ~/api, and has not joined a relay. */
  computerOf(handle: string): Machine {
    const machine = new Machine()
    const home = machine.env.HOME as string
    Object.assign(machine.env, {
      PATH: `${this.#bin}:/usr/bin:/bin`,
      CROSSTALK_DATA_DIR: join(home, ".local", "share", "crosstalk-relay"),
      TZ: "UTC",
    })
    write(home, { ".gitconfig": `[user]\nname = ${nameOf(handle)}\nemail = ${handle}@example.com\n` })
    execFileSync("git", ["clone", "--quiet", "git@git.example.com:acme/api.git"], { cwd: home, env: machine.env })
    machine.cwd = join(home, "api")
    return machine
  }
}

export function nameOf(handle: string): string {
  return handle.charAt(0).toUpperCase() + handle.slice(1)
}
