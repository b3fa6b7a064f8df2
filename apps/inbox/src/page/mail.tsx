import { MailOpen } from "lucide-preact"
import type { ComponentChild } from "preact"
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks"
import type { SectionName, Target } from "../view.ts"
import { useLive } from "./api.ts"
import { useDesk } from "./desk.ts"
import { useHighlight } from "./highlight.ts"
import { useKeys } from "./keys.tsx"
import { ListHeader } from "./list-header.tsx"
import { NewMessage } from "./new-message.tsx"
import { Empty } from "./parts.tsx"
import { InvitationReader, ThreadReader } from "./reader.tsx"
import { change, go, NEW, read, VIEWS } from "./route.ts"
import { InvitationRow, ThreadRow } from "./rows.tsx"
import { useSeen } from "./scrolling.ts"
import { Vacant } from "./vacant.tsx"

const ROWS_A_STEP = 50

const HEADINGS: Record<SectionName, string> = {
  queued: "Outbox",
  me: VIEWS.me,
  them: VIEWS.them,
  recent: "Recent",
  mail: "Mail",
  filed: "In DECISIONS.md",
}

interface Entry extends Target {
  section: SectionName
  draw(choosable: { key: string; current: boolean; choose(): void }): ComponentChild
}

const idOf = ({ key, at }: Partial<Target>): string => `${key} ${at ?? ""}`

/** A list of threads beside the one that is open. A narrow window shows one or the other. */
export function Mail() {
  const { state, route } = useDesk()
  const { room, words, open, at } = route
  const query = { view: route.view === "people" ? "inbox" : route.view, room, words, unread: !!route.unread } as const
  const subject = JSON.stringify(query)
  const [grown, setGrown] = useState({ subject, limit: ROWS_A_STEP })
  const limit = grown.subject === subject ? grown.limit : ROWS_A_STEP
  const { data: list, failure } = useLive("list", { ...query, limit }, subject)
  const main = useRef<HTMLElement>(null)

  const pending = state.rooms.filter((each) => each.pending)
  const showsInvitations = !words && !room && !route.unread && (query.view === "inbox" || query.view === "me")
  const entries = (list?.sections ?? []).flatMap(({ name: section, rows }): Entry[] => [
    ...rows.map((row): Entry => ({ ...row, section, draw: (props) => <ThreadRow row={row} {...props} /> })),
    ...(showsInvitations && section === "me" ? pending : []).map(
      (each): Entry => ({ key: each.id, section, draw: (props) => <InvitationRow room={each} {...props} /> }),
    ),
  ])
  const current = entries.find((entry) => entry.key === open && (!entry.at || entry.at === at))
  const matches = [...new Set(list?.sections.flatMap(({ rows }) => rows.flatMap((row) => row.matches ?? [])))]
  useHighlight(main, matches)

  // What is open changes only when the person chooses, so that new mail cannot slip under a click on Accept.
  // So nothing opens by itself until the copy is filled, and it is known what comes first.
  useLayoutEffect(() => {
    if (!open && entries[0] && !list?.filling) change({ open: entries[0].key, at: entries[0].at }, "replace")
  })

  /** Focuses an element now if it is there, and else once it is drawn. */
  const wanted = useRef<string>(undefined)
  const focusWanted = (): void => {
    const element = wanted.current && main.current?.querySelector<HTMLElement>(wanted.current)
    if (element) element.focus()
    if (element && document.activeElement === element) wanted.current = undefined
  }
  const focus = (selector: string, now = true): void => {
    wanted.current = selector
    if (now) focusWanted()
  }
  useLayoutEffect(() => {
    focusWanted()
    wanted.current = undefined
  }, [route])

  const CURRENT_ROW = current ? '.row[aria-current="true"]' : ".row"
  const neighbour = useNeighbours(entries, current)
  const step = (by: 1 | -1): void => {
    const next = neighbour(by)
    if (!next) return
    change({ open: next.key, at: next.at }, "replace")
    focus('.row[aria-current="true"]', false)
  }
  const show = (reading: boolean, selector: string): void => {
    change({ reading: reading ? "1" : undefined })
    focus(selector)
  }
  const back = (): void => show(false, CURRENT_ROW)
  useKeys({
    j: () => step(1),
    k: () => step(-1),
    Enter: () => show(true, ".messages"),
    r: () => show(true, "#reply"),
    "/": () => show(false, "#search"),
    Escape: back,
  })
  useLayoutEffect(
    () => main.current?.querySelector('.row[aria-current="true"]')?.scrollIntoView({ block: "nearest" }),
    [current && idOf(current)],
  )

  const invitation = pending.find(({ id }) => id === open)
  const isSettled = !invitation && state.rooms.some(({ id }) => id === open)
  const sections = Map.groupBy(entries, ({ section }) => section)
  const isBare = !!list && entries.length === 0 && !open && !words
  const totals: Partial<Record<SectionName, number>> = room
    ? {}
    : { me: state.onMe + pending.length, them: state.onThem }
  return (
    <main class={`mail${route.reading && open ? " reading" : ""}${isBare ? " bare" : ""}`} ref={main}>
      <h1 class="unseen">crosstalk</h1>
      <section class="list" aria-label="Threads">
        <ListHeader toRows={() => focus(CURRENT_ROW)} />
        <div class="rows" key={subject}>
          {list?.note && <p class="warning">{list.note}</p>}
          {[...sections].flatMap(([section, own]) => [
            section !== query.view &&
              (sections.size > 1 || section !== "recent") &&
              (sections.size > 1 || section !== "mail") && (
                <SectionHeading key={section} section={section} shown={own.length} total={totals[section]} />
              ),
            ...own.map((entry) =>
              entry.draw({ key: idOf(entry), current: entry === current, choose: () => read(entry) }),
            ),
          ])}
          {(list || failure) && entries.length === 0 && <Vacant failure={failure} />}
          {list?.more && (
            <MoreRows key={entries.length} show={() => setGrown({ subject, limit: limit + ROWS_A_STEP })} />
          )}
        </div>
      </section>
      <section class="reader" aria-label="Open thread">
        {open === NEW ? (
          <NewMessage back={back} />
        ) : invitation ? (
          <InvitationReader room={invitation} back={back} />
        ) : open && !isSettled ? (
          <ThreadReader key={idOf({ key: open, at })} target={{ key: open, at }} matches={matches} back={back} />
        ) : (
          <Empty icon={MailOpen} title="Choose a thread">
            <p>Looking at a message leaves it unread for your agent. Acting on it does not.</p>
          </Empty>
        )}
      </section>
    </main>
  )
}

/**
 * Gives the row after or before the current one. An answered thread moves to another section or leaves the list, and
 * its neighbours are then those that it had before, so that stepping goes on through what still waits.
 */
function useNeighbours(entries: Entry[], current: Entry | undefined): (by: 1 | -1) => Entry | undefined {
  const { open } = useDesk().route
  const place = useRef<{ open?: string; id: string; section: SectionName; order: string[] }>(undefined)
  if (place.current?.open !== open) place.current = undefined
  if (current && current.section === (place.current?.section ?? current.section))
    place.current = { open, id: idOf(current), section: current.section, order: entries.map(idOf) }
  return (by) => {
    if (!place.current) return entries[0]
    const { id, order } = place.current
    const index = order.indexOf(id)
    const candidates = by > 0 ? order.slice(index + 1) : order.slice(0, index).reverse()
    const listed = new Map(entries.map((entry) => [idOf(entry), entry]))
    return listed.get(candidates.find((each) => listed.has(each)) ?? "")
  }
}

function SectionHeading({ section, shown, total = 0 }: { section: SectionName; shown: number; total?: number }) {
  return (
    <div class="section">
      <h2>{HEADINGS[section]}</h2>
      {(section === "me" || section === "them") && total > shown && (
        <button type="button" class="link" onClick={() => go({ view: section })}>
          See all {total.toLocaleString("en")}
        </button>
      )}
    </div>
  )
}

/** Loads more as soon as it is scrolled into sight. */
function MoreRows({ show }: { show(): void }) {
  const button = useRef<HTMLButtonElement>(null)
  const seen = useSeen(button)
  useEffect(() => void (seen && show()), [seen])
  return (
    <button type="button" class="quiet more" ref={button} onClick={show}>
      Show more
    </button>
  )
}
