import { type Account, DECISIONS, type DecisionHit, type ListedMessage, searchDecisions } from "@crosstalk/client"
import type { DecisionLink, MessageView } from "../view.ts"

const FILED = "filed-"
const LINK_CHARS = 200

/** An entry of DECISIONS.md is in no thread, so it has a key of its own. */
export const filedKey = ({ id, line }: DecisionHit): string => `${FILED}${id ?? line}`
export const isFiledKey = (key: string): boolean => key.startsWith(FILED)

/** The entries of the DECISIONS.md around the account's folder, newest first. */
export function filedDecisions({ workspace }: Account, words?: string): ReturnType<typeof searchDecisions> {
  return searchDecisions(workspace.folder, words, Number.POSITIVE_INFINITY)
}

export function filedView(entry: DecisionHit): MessageView {
  const { id = filedKey(entry), by = DECISIONS, at, text, rationale, supersedes } = entry
  return {
    ...{ id, from: by, to: "", at: at?.toISOString(), text, origin: {}, decision: { rationale, supersedes } },
    ...{ kind: "decision", intent: "fyi", outcomes: [], slices: [] },
  }
}

/** Links each decision to the one that it replaces and the one that replaces it, whether in mail or in the file. */
export async function withLinks(account: Account, views: MessageView[]): Promise<MessageView[]> {
  const decisions = views.filter(({ kind }) => kind === "decision")
  if (decisions.length === 0) return views
  const { conversations } = account.messages
  const [{ hits: filed }, earlier, later] = await Promise.all([
    filedDecisions(account),
    conversations.find(decisions.flatMap(({ decision }) => decision?.supersedes ?? [])),
    conversations.successors(decisions.map(({ id }) => id)),
  ])
  // Mail comes last, so that it wins: it has a thread to show.
  const known = [...filed.map(ofEntry), ...[...earlier, ...later].map(ofMail)]
  const byId = new Map(known.map(({ id, link }) => [id, link]))
  const bySuperseded = new Map(
    known.flatMap(({ id, supersedes, link }) => (id === supersedes ? [] : [[supersedes, link]])),
  )
  return views.map((view) => {
    if (view.kind !== "decision") return view
    const { supersedes } = view.decision ?? {}
    return { ...view, replaces: supersedes ? byId.get(supersedes) : undefined, replacedBy: bySuperseded.get(view.id) }
  })
}

interface Known {
  id?: string
  supersedes?: string
  link: DecisionLink
}

function ofEntry(entry: DecisionHit): Known {
  const { id, supersedes, by, text } = entry
  return { id, supersedes, link: { key: filedKey(entry), by, text: text.slice(0, LINK_CHARS) } }
}

function ofMail({ conversation, from, message: { id, content } }: ListedMessage): Known {
  const link = { key: conversation, at: id, by: from, text: content.text.slice(0, LINK_CHARS) }
  return { id, supersedes: content.decision?.supersedes, link }
}
