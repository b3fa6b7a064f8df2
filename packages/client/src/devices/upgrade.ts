import * as z from "zod"
import { isNewerThanOurs, type ServedPackage } from "../base/installer.ts"
import { VERSION } from "../base/version.ts"
import { tryWrite } from "../store/client-log.ts"
import { readJson, writeJson } from "../store/files.ts"
import { homePath } from "../store/home.ts"

/** Once for each release of the relay. */
export function tellOfUpgrade(home: string, { release }: ServedPackage, tell: (line: string) => void): void {
  const path = homePath(home, "upgradeTold")
  if (
    !isNewerThanOurs({ release }) ||
    readJson(path, z.object({ release: z.string() }), undefined)?.release === release
  )
    return
  tryWrite(home, "note an upgrade", () => writeJson(path, { release }))
  tell(`The relay runs crosstalk ${release}, and this machine ${VERSION}. To install the relay's: crosstalk upgrade`)
}
