import type { ComponentChildren } from "preact"
import type { State } from "./api.ts"
import { MuteButton } from "./attention.tsx"
import { useDesk } from "./desk.ts"
import { Place } from "./message.tsx"
import { Avatar, Command } from "./parts.tsx"
import { Vacant } from "./vacant.tsx"
import { when } from "./words.ts"

type Sessions = State["me"]["sessions"]

const STATES = { idle: "Idle", busy: "Working", waiting: "At a dialog", unknown: "Unknown" }

export function People() {
  const { loaded, me, peers, rooms, attention } = useDesk().state
  const joined = rooms.filter(({ pending }) => !pending)
  const { quiet } = attention
  return (
    <main class="people">
      <header>
        <h1>People</h1>
        <Command>crosstalk invite</Command>
      </header>
      {!loaded && <Vacant view="people" />}
      <div class="cards" hidden={!loaded}>
        {peers.map(({ handle, name, online, localTime, lastSeen, sessions }) => (
          <Card key={handle} {...{ handle, name, online }} about={[handle, localTime && `${localTime} there`]} mutable>
            <SessionList
              sessions={sessions}
              none={`No session is open.${lastSeen ? ` Last seen ${when(lastSeen)}.` : ""}`}
            />
            <Overlaps handle={handle} />
          </Card>
        ))}
        <Card
          handle={me.handle}
          name={`${me.name} (you)`}
          online={me.sessions.length > 0}
          about={[me.handle, quiet && `quiet from ${quiet.from} to ${quiet.to}`]}
        >
          <SessionList sessions={me.sessions} none="No session is open. Mail waits until you start your agent." />
          <Overlaps handle="me" />
        </Card>
      </div>
      {joined.length > 0 && <h3>Rooms</h3>}
      <div class="cards">
        {joined.map(({ address, team, admin, members, strangers }) => (
          <Card
            key={address}
            handle={address}
            name={address}
            about={[team ? "Team room" : "Room", `run by ${admin}`]}
            mutable
          >
            <p>{members.map((handle) => (strangers.includes(handle) ? `${handle} (stranger)` : handle)).join(", ")}</p>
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
  mutable?: boolean
  children: ComponentChildren
}) {
  return (
    <article class="card" aria-label={props.name}>
      <header>
        <Avatar handle={props.handle} online={props.online} />
        <div class="who">
          <b>{props.name}</b>
          <small>{props.about.filter(Boolean).join(" · ")}</small>
        </div>
        {props.mutable && <MuteButton who={props.handle} />}
      </header>
      {props.children}
    </article>
  )
}

function Overlaps({ handle }: { handle: string }) {
  const counts = useDesk().state.overlaps.find((each) => each.handle === handle)
  if (!counts) return null
  return (
    <p>
      Files that {handle === "me" ? "two of your checkouts" : "you both"} change: {counts.shared}. In conflict:{" "}
      {counts.conflicts}.
    </p>
  )
}

function SessionList({ sessions, none }: { sessions: Sessions; none: string }) {
  if (sessions.length === 0) return <p>{none}</p>
  return (
    <ul>
      {sessions.map(({ name, state, wakeable, repo, branch, role, project, host }) => (
        <li key={name}>
          <div class="who">
            <span>{[name, role, project].filter(Boolean).join(" · ")}</span>
            <small>{repo && <Place repo={repo} branch={branch} />}</small>
            {host && <small>{host}</small>}
            {!wakeable && <small>Cannot be woken by mail</small>}
          </div>
          <span class={`badge ${state}`}>{STATES[state]}</span>
        </li>
      ))}
    </ul>
  )
}

/** The sidebar's summary of who is working on what. */
export function Roster() {
  const { peers } = useDesk().state
  return (
    <div class="roster">
      {peers.length > 0 && <h3>Peers</h3>}
      {peers.map(({ handle, name, online, localTime, sessions }) => (
        <div key={handle} class="peer">
          <Avatar handle={handle} online={online} />
          <div class="who">
            <div>
              <span>{name}</span>
              <small title="Their local time">{localTime?.split(" ").at(-1)}</small>
            </div>
            {!online && <small>Offline</small>}
            {sessions.map((session) => (
              <small key={session.name}>
                {session.name} · {STATES[session.state].toLowerCase()}
              </small>
            ))}
          </div>
        </div>
      ))}
    </div>
  )
}
