import type { CodeSource } from "@crosstalk/client"
import { oneLine } from "@crosstalk/client"

const MAX_FILES_NAMED = 20

export function showSource({ folder, branch, files }: CodeSource): string {
  const more = files.length > MAX_FILES_NAMED ? ` and ${files.length - MAX_FILES_NAMED} more` : ""
  const named = files.length > 0 ? `: ${files.slice(0, MAX_FILES_NAMED).join(", ")}${more}` : ""
  return oneLine(`From ${folder}${branch ? `, on the branch ${branch}` : ""}${named}`)
}
