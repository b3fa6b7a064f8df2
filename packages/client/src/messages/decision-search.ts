import { lstatSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { MIB, type RandomId } from "@crosstalk/protocol"
import { decodeText } from "../base/decode.ts"
import { DECISIONS, type FiledDecision, parseDecisions } from "../git/decisions-file.ts"
import { repositoryAround } from "../git/git.ts"
import type { Found } from "./history-look.ts"
import { matcher } from "./search-text.ts"

const MAX_HITS = 20
const MAX_FILE_MIB = 32

export type DecisionHit = FiledDecision & { supersededBy?: RandomId }

export interface FoundDecisions {
  /** From the end of the file, so newest first. */
  hits: DecisionHit[]
  /** How many match, shown or not. */
  total: number
  /** Why the file was not searched. */
  problem?: Error
}

/** The entries that hold every word, in the DECISIONS.md of the repository around `folder`. With no words, all do. */
export async function searchDecisions(
  folder: string,
  typed: string | undefined,
  limit = MAX_HITS,
): Promise<FoundDecisions> {
  const matches = typed === undefined ? () => true : matcher(typed)
  const entries = await readEntries(folder).catch((error: Error) => error)
  if (entries instanceof Error) return { hits: [], total: 0, problem: entries }
  const successors = new Map(
    entries.filter(({ id, supersedes }) => supersedes !== id).map(({ id, supersedes }) => [supersedes, id]),
  )
  const found = entries.filter(({ id, by, text, rationale }) =>
    matches([id && `id=${id}`, by, text, rationale].join(" ")),
  )
  // A union merge or a cherry-pick can leave one entry in the file twice.
  const distinct = [...new Map(found.map((entry) => [entry.id ?? entry.line, entry])).values()]
  const hits = distinct.slice(-limit).reverse()
  return {
    hits: hits.map((hit) => ({ ...hit, supersededBy: hit.id && successors.get(hit.id) })),
    total: distinct.length,
  }
}

/** A decision that is in both shows as the file has it, on the first page only. */
export function mergeFound(
  mail: Found,
  decisions: FoundDecisions,
  firstPage: boolean,
): { mail: Found; decisions: FoundDecisions } {
  const filed = new Set(decisions.hits.map(({ id }) => id))
  const messages = mail.messages.filter(({ message }) => message.kind !== "decision" || !filed.has(message.id))
  return { mail: { ...mail, messages }, decisions: firstPage ? decisions : { hits: [], total: 0 } }
}

async function readEntries(folder: string): Promise<FiledDecision[]> {
  const root = await repositoryAround(folder)
  if (!root) return []
  const path = join(root, DECISIONS)
  const stats = lstatSync(path, { throwIfNoEntry: false })
  if (!stats) return []
  if (!stats.isFile()) throw new Error("It is a folder, or a symbolic link that could lead anywhere.")
  if (stats.size > MAX_FILE_MIB * MIB) throw new Error(`It is over the limit of ${MAX_FILE_MIB} MiB.`)
  const decoded = decodeText(readFileSync(path))
  if (!decoded) throw new Error("It is binary, or UTF-16 with no byte order mark. Save it as UTF-8.")
  return parseDecisions(decoded.text)
}
