import type { Peer, PeerSession } from "@crosstalk/client"
import { oneLine } from "@crosstalk/client"
import { SELF } from "@crosstalk/protocol"
import type { Fence } from "./fence.ts"
import { ago } from "./time.ts"

export function showPeers(peers: Peer[], own: PeerSession[], fence: Fence, now: Date): string {
  const mine = own.length > 0 ? ["Your own sessions:", ...own.map((session) => `  ${sessionLine("me", session)}`)] : []
  const none = peers.length > 0 ? [] : ["No peers yet. `crosstalk invite` makes a link for a colleague."]
  const lines = [...peers.flatMap((peer) => peerLines(peer, now)), ...mine]
  return [...none, ...(lines.length > 0 ? [...fence.caution, fence.quote(lines.join("\n"))] : [])].join("\n")
}

export function sessionLine(
  handle: string,
  { name, state, wakeable, repo, branch, role, project, machine, host }: PeerSession,
): string {
  const facts = [
    !wakeable && "cannot be woken",
    role && `role ${role}`,
    project && `project ${project}`,
    handle === SELF && `machine ${machine}`,
  ].filter(Boolean)
  return [
    `${handle}/${name}: ${state}`,
    repo && `in ${oneLine(repo)}`,
    branch && `on ${oneLine(branch)}`,
    facts.length > 0 && `(${facts.join(", ")})`,
    host && `[${oneLine(host)}]`,
  ]
    .filter(Boolean)
    .join(" ")
}

function peerLines({ handle, name, online, lastSeen, localTime, sessions, recentSessions }: Peer, now: Date): string[] {
  const presence = online ? "online" : `offline${lastSeen ? `, last seen ${ago(lastSeen, now)}` : ""}`
  const closed = recentSessions.map((session) => `${handle}/${session}`).join(", ")
  return [
    `${handle} (${oneLine(name)}): ${presence}${localTime ? `; ${localTime} there` : ""}`,
    ...sessions.map((session) => `  ${sessionLine(handle, session)}`),
    ...(closed ? [`  closed this week: ${closed}`] : []),
  ]
}
