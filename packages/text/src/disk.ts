import { isHeldOpen } from "@crosstalk/client/platform"
import { failure, type Refused } from "@crosstalk/protocol"

/** These calls fail with some of the same codes, through no fault of a disk. */
const NOT_ON_FILES = /^(spawn|kill|connect|listen|bind|watch)/

/** The refusal for a system error that the user can mend on their own disk. Undefined for any other error. */
export function diskFailure(error: unknown): Refused | undefined {
  const problem = error instanceof Error && problemOf(error)
  return problem ? failure("file_failed", problem) : undefined
}

function problemOf(error: NodeJS.ErrnoException): string | undefined {
  const { code, syscall, path = "a file" } = error
  if (!syscall || NOT_ON_FILES.test(syscall)) return undefined
  if (isHeldOpen(error))
    return `Cannot replace ${path}: another program has it open. Close that program, and try again.`
  switch (code) {
    case "ENOSPC":
      return `Cannot write ${path}: its disk is full. Free some space, and try again.`
    case "EDQUOT":
      return `Cannot write ${path}: your disk quota is used up. Free some space, and try again.`
    case "EROFS":
      return `Cannot write ${path}: its disk is read-only. Make it writable, or allow it in the sandbox that this runs in.`
    case "EACCES":
    case "EPERM":
      return `Cannot use ${path}: permission denied. Check its owner and mode, and that no sandbox forbids it.`
    default:
      return undefined
  }
}
