import { type Attention, badInput, DAY_MS, groupBy, HOUR_MS, isMuted, type RoomLog } from "@crosstalk/protocol"
import { findKnown, personOrRoom } from "../identity/addresses.ts"
import { hiddenAs } from "../identity/blind.ts"
import type { IdentityParts } from "../identity/parts.ts"
import { localTimeZone } from "../identity/presence-keys.ts"
import { called, roomAddress } from "../identity/room-names.ts"
import type { PresenceParts } from "../presence/parts.ts"
import { NoticeLog } from "../store/notice-log.ts"
import { clockTime, parseDuration, parseHours } from "./durations.ts"
import { listTrust, type TrustView } from "./trust.ts"

export interface AttentionView extends Pick<Attention, "noticesPerHour" | "exchanges"> {
  muted: { who: string; until: Date | null }[]
  focusUntil: Date | null
  quiet: { from: string; to: string; timeZone: string } | null
  hiddenRepositories: number
  trusted: TrustView[]
  /** On this machine, most first. */
  notices: { handle: string; lastHour: number; lastDay: number }[]
}

const isOff = (typed: string): boolean => /^(off|none|no)$/i.test(typed.trim())

/** With no duration, until unmuted. `consent` is called before the end of an existing mute is changed. */
export async function mute(
  parts: Pick<IdentityParts, "contacts" | "attention">,
  who: string,
  duration?: string,
  consent?: () => Promise<void>,
): Promise<void> {
  const ms = duration ? parseDuration(duration) : undefined
  const id = await mutable(parts, who)
  if (ms !== undefined && isMuted(parts.attention.current, id, parts.contacts.relayTime())) await consent?.()
  await change(parts, ({ muted }, now) => ({
    muted: { ...muted, [id]: ms === undefined ? null : now.getTime() + ms },
  }))
}

export async function unmute(parts: Pick<IdentityParts, "contacts" | "attention">, who: string): Promise<void> {
  const mutedRooms = Object.keys(parts.attention.current.muted).flatMap((id) => parts.contacts.rooms.get(id) ?? [])
  const id = await mutable(parts, who, called(who, mutedRooms))
  await change(parts, ({ muted: { [id]: _, ...muted } }) => ({ muted }))
}

export function focus(parts: Pick<IdentityParts, "contacts" | "attention">, duration?: string): Promise<void> {
  const ms = !duration ? HOUR_MS : isOff(duration) ? undefined : parseDuration(duration)
  return change(parts, (_, now) => ({ focusUntil: ms && now.getTime() + ms }))
}

export function quiet(parts: Pick<IdentityParts, "contacts" | "attention">, hours: string): Promise<void> {
  const range = isOff(hours) ? undefined : { ...parseHours(hours), timeZone: localTimeZone() }
  return change(parts, () => ({ quiet: range }))
}

/** Gives the repository's name. */
export async function hide(
  parts: Pick<PresenceParts, "contacts" | "presenceKeys" | "attention" | "workspace">,
  hidden: boolean,
): Promise<string> {
  const { repo } = await parts.workspace.place()
  if (!repo) throw badInput("Run this inside the git repository that you want to hide or show.")
  const names = hiddenAs((await parts.presenceKeys.own()).salt, repo)
  await change(parts, (rules) => ({
    hidden: [...rules.hidden.filter((other) => !names.includes(other)), ...(hidden ? [names[0]] : [])],
  }))
  return repo
}

export function setBudgets(
  parts: Pick<IdentityParts, "contacts" | "attention">,
  typed: { notices?: string; exchanges?: string },
): Promise<void> {
  const budget = (text: string | undefined, otherwise: number | null): number | null => {
    if (text === undefined) return otherwise
    if (!isOff(text) && !/^\s*\d{1,6}\s*$/.test(text))
      throw badInput(`A budget is a whole number or "off", not "${text}".`)
    return isOff(text) ? null : Number(text)
  }
  return change(parts, (rules) => ({
    noticesPerHour: budget(typed.notices, rules.noticesPerHour),
    exchanges: budget(typed.exchanges, rules.exchanges),
  }))
}

export function attentionOf(parts: Pick<IdentityParts, "home" | "contacts" | "attention" | "trust">): AttentionView {
  const { contacts, attention, home } = parts
  const rules = attention.current
  const { muted, focusUntil = 0, quiet, hidden, noticesPerHour, exchanges } = rules
  const now = parts.contacts.relayTime()
  const caused = new NoticeLog(home)
    .within(DAY_MS, Date.now())
    .flatMap(({ at, handles }) => handles.map((handle) => ({ at, handle })))
  return {
    muted: Object.entries(muted)
      .filter(([id]) => isMuted(rules, id, now))
      .map(([id, until]) => ({
        who: contacts.rooms.get(id) ? roomAddress(contacts, id) : contacts.handleOf(id),
        until: until === null ? null : new Date(until),
      })),
    focusUntil: focusUntil > now.getTime() ? new Date(focusUntil) : null,
    quiet: quiet ? { ...quiet, from: clockTime(quiet.from), to: clockTime(quiet.to) } : null,
    hiddenRepositories: hidden.length,
    trusted: listTrust(parts),
    noticesPerHour,
    exchanges,
    notices: [...groupBy(caused, ({ handle }) => handle)]
      .map(([handle, own]) => ({
        handle,
        lastHour: own.filter(({ at }) => at > Date.now() - HOUR_MS).length,
        lastDay: own.length,
      }))
      .sort((a, b) => b.lastDay - a.lastDay),
  }
}

function change(
  parts: Pick<IdentityParts, "contacts" | "attention">,
  edit: (rules: Attention, now: Date) => Partial<Attention>,
): Promise<void> {
  return parts.attention.save(edit, () => parts.contacts.relayTime())
}

async function mutable(
  { contacts }: Pick<IdentityParts, "contacts">,
  typed: string,
  leftRooms: RoomLog[] = [],
): Promise<string> {
  return personOrRoom(contacts, typed, () => findKnown(contacts, typed).id, leftRooms)
}
