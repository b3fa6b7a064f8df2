import { ShieldOff, SquarePen } from "lucide-preact"
import type { ComponentChildren } from "preact"
import type { State } from "./api.ts"
import { MuteButton, Muted } from "./attention.tsx"
import { isMuted, mutes, useDesk } from "./desk.ts"
import { compose } from "./new-message.tsx"
import { Avatar, Command, Confirm, Place } from "./parts.tsx"
import { go } from "./route.ts"
import { Vacant } from "./vacant.tsx"
import { count, timeIn, when } from "./words.ts"

type Sessions = State["me"]["sessions"]

const STATES = { idle: "Idle", busy: "Working", waiting: "At a dialog", unknown: "Unknown" }
const MAX_FILES_SHOWN = 20

export function People() {
  const desk = useDesk()
  const { me, peers, rooms, attention } = desk.state
  const joined = rooms.filter(({ pending }) => !pending)
  const carded = new Set([...(peers ?? []).map(({ handle }) => handle), ...joined.map(({ address }) => address)])
  const alsoMuted = mutes(desk).filter(({ who }) => !carded.has(who))
  const { quiet } = attention
  const describe = (handle: string, strangers: string[]): string => {
    const notes = [strangers.includes(handle) && "stranger", isMuted(desk, handle) && "muted"].filter(Boolean)
    return notes.length > 0 ? `${handle} (${notes.join(", ")})` : handle
  }
  return (
    <main class="people">
      <header>
        <h1>People</h1>
        <Command>crosstalk invite</Command>
      </header>
      {!peers && <Vacant />}
      <div class="cards" hidden={!peers}>
        {peers?.map(({ handle, name, online, timeZone, lastSeen, sessions }) => (
          <Card
            key={handle}
            {...{ handle, name, online }}
            about={[handle, timeZone && `${timeIn(timeZone, desk.now, "short")} there`]}
          >
            <SessionList
              sessions={sessions}
              none={
                online
                  ? "Their inbox is open, and no session."
                  : `No session is open.${lastSeen ? ` Last seen ${when(lastSeen)}.` : ""}`
              }
            />
            <Overlaps handle={handle} />
            <Trust who={handle} />
            <Actions who={handle} />
          </Card>
        ))}
        <Card
          handle={me.handle}
          name={`${me.name} (you)`}
          online
          about={[me.handle, quiet && `quiet from ${quiet.from} to ${quiet.to}`]}
        >
          <SessionList sessions={me.sessions} none="No session is open. Mail waits until you start your agent." />
          <Overlaps handle="me" />
        </Card>
      </div>
      {joined.length > 0 && <h2>Rooms</h2>}
      <div class="cards">
        {joined.map(({ id, address, team, admin, members, strangers }) => (
          <Card key={id} handle={address} name={address} about={[team ? "Team room" : "Room", `run by ${admin}`]}>
            <p>{members.map((handle) => describe(handle, strangers)).join(", ")}</p>
            <Trust who={address.replace("#", "room:")} />
            <Actions who={address}>
              <button type="button" onClick={() => go({ view: "inbox", room: id })}>
                Posts
              </button>
            </Actions>
          </Card>
        ))}
      </div>
      {alsoMuted.length > 0 && <h2>Also muted</h2>}
      <div class="cards">
        {alsoMuted.map(({ who }) => (
          <Card
            key={who}
            handle={who}
            name={who}
            about={[who.startsWith("#") ? "You are not in this room" : "Not your peer"]}
          >
            <div class="actions">
              <MuteButton who={who} />
            </div>
          </Card>
        ))}
      </div>
    </main>
  )
}

function Card(props: {
  handle: string
  name: string
  about: (string | null)[]
  online?: boolean
  children: ComponentChildren
}) {
  return (
    <article class="card" aria-label={props.name}>
      <header>
        <Avatar handle={props.handle} online={props.online} />
        <div class="who">
          <div>
            <b dir="auto">{props.name}</b>
            <Muted who={props.handle} />
          </div>
          <small>{props.about.filter(Boolean).join(" · ")}</small>
        </div>
      </header>
      {props.children}
    </article>
  )
}

function Actions({ who, children }: { who: string; children?: ComponentChildren }) {
  return (
    <div class="actions">
      {children}
      <button type="button" onClick={() => compose(who)}>
        <SquarePen size={14} /> Write
      </button>
      <MuteButton who={who} />
    </div>
  )
}

/** Trust is given only in a terminal, which spells out its terms. */
function Trust({ who }: { who: string }) {
  const { state, frozen, act } = useDesk()
  const trusted = state.attention.trusted.find((each) => each.who === who)
  if (!trusted) return null
  return (
    <div class="trust">
      <span>
        <span class="badge accepted">Trusted</span>{" "}
        {trusted.act ? "Your agent may act on their word." : "Your stand-in answers their asks."}
      </span>
      <Confirm
        icon={ShieldOff}
        label="Distrust"
        warning="To trust them again, run crosstalk trust in a terminal."
        disabled={frozen}
        run={() => act("distrust", { who })}
      />
    </div>
  )
}

function Overlaps({ handle }: { handle: string }) {
  const files = useDesk().state.overlaps.filter((each) => each.handle === handle)
  if (files.length === 0) return null
  const conflicts = files.filter(({ conflict }) => conflict).length
  return (
    <details class="overlaps">
      <summary>
        {handle === "me" ? "Two of your checkouts" : "You both"} change {count(files.length, "file")}
        {conflicts > 0 && <span class="badge blocking">{conflicts} in conflict</span>}
      </summary>
      {files.slice(0, MAX_FILES_SHOWN).map(({ path, conflict }, index) => (
        <div key={`${index} ${path}`}>
          <code>{path}</code> {conflict && <span class="badge blocking">Conflict</span>}
        </div>
      ))}
      {files.length > MAX_FILES_SHOWN && <Command>crosstalk overlaps</Command>}
    </details>
  )
}

function SessionList({ sessions, none }: { sessions: Sessions; none: string }) {
  if (sessions.length === 0) return <p>{none}</p>
  return (
    <ul>
      {sessions.map(({ name, state, wakeable, repo, branch, role, project, host, machine }) => (
        <li key={name}>
          <div class="who">
            <span>{[name, role, project].filter(Boolean).join(" · ")}</span>
            {repo && (
              <small>
                <Place repo={repo} branch={branch} />
              </small>
            )}
            <small>{[host, machine].filter(Boolean).join(" on ")}</small>
            {!wakeable && <small>Cannot be woken by mail</small>}
          </div>
          <span class={`badge ${state}`}>{STATES[state]}</span>
        </li>
      ))}
    </ul>
  )
}

/** The sidebar's summary of who is working on what. A click starts a message. */
export function Roster() {
  const { state, now } = useDesk()
  const { peers = [] } = state
  return (
    <>
      {peers.length > 0 && <h2>Peers</h2>}
      {peers.map(({ handle, name, online, timeZone, sessions }) => (
        <button key={handle} type="button" class="peer" title={`Write to ${name}`} onClick={() => compose(handle)}>
          <Avatar handle={handle} online={online} />
          <span class="who">
            <span class="named">
              <span dir="auto">{name}</span>
              {timeZone && <small>{timeIn(timeZone, now)}</small>}
            </span>
            {sessions.length === 0 && <small>{online ? "In their inbox" : "Offline"}</small>}
            {sessions.map((session) => (
              <small key={session.name}>
                {session.name} · {STATES[session.state].toLowerCase()}
              </small>
            ))}
          </span>
        </button>
      ))}
    </>
  )
}
