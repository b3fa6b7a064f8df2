import { execFile } from "node:child_process"
import { promisify } from "node:util"

/** For questions whose answer may be "not a repository", "not set" or "no git here". */
export async function tryGit(folder: string, args: string[]): Promise<string | undefined> {
  try {
    return (await promisify(execFile)("git", args, { cwd: folder, windowsHide: true })).stdout.trim()
  } catch {
    return undefined
  }
}
