import { writeFileSync } from "node:fs"
import { join } from "node:path"

/** Puts a shell script in `folder`, to stand in for a program that tests cannot have. */
export function standIn(folder: string, name: string, script: string): void {
  writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 })
}
