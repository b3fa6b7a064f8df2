import * as z from "zod"
import { BlindName, Hash, RandomId, Timestamp } from "../base/ids.ts"
import { DEFAULT_EXCHANGES, DEFAULT_NOTICES_PER_HOUR } from "../base/limits.ts"
import { keepingUnknown, Release } from "./versions.ts"

const MinuteOfDay = z
  .int()
  .min(0)
  .lt(24 * 60)
/** Null is no limit. */
const Budget = z.int().min(0).nullable()

const isTimeZone = (timeZone: string): boolean => {
  try {
    return minuteOfDay(timeZone, new Date()) >= 0
  } catch {
    return false
  }
}

/** A person's rules on when mail may interrupt them. */
export const Attention = keepingUnknown(
  z.object({
    /** People and rooms by id, each until a time, or until unmuted. */
    muted: z.record(Hash, Timestamp.nullable()),
    focusUntil: Timestamp.optional(),
    quiet: keepingUnknown(
      z.object({
        from: MinuteOfDay,
        to: MinuteOfDay,
        timeZone: z
          .string()
          .regex(/^[\w/+-]{1,64}$/)
          .refine(isTimeZone),
      }),
    ).optional(),
    /** Repositories that peers are not shown. */
    hidden: z.array(BlindName),
    /** The addresses that this person commits under. */
    emails: z.array(BlindName).optional(),
    noticesPerHour: Budget,
    /** Notices from one sender since a human last prompted that session. */
    exchanges: Budget,
  }),
)
export type Attention = z.infer<typeof Attention>

export const RULES_LINEAGE = 32

/** Signed, and numbered so that a relay cannot bring back older rules. */
export const AttentionRecord = keepingUnknown(
  z.object({
    v: z.literal(1),
    head: Hash,
    version: z
      .int()
      .min(1)
      .max(2 ** 31 - 1),
    /** An id for this version and each of the last before it. Two machines can sign one number, around a restore. */
    lineage: z.array(RandomId).max(RULES_LINEAGE).optional(),
    release: Release,
    rules: Attention,
  }),
)

export const DEFAULT_ATTENTION: Attention = {
  muted: {},
  hidden: [],
  noticesPerHour: DEFAULT_NOTICES_PER_HOUR,
  exchanges: DEFAULT_EXCHANGES,
}

export function isMuted({ muted }: Attention, id: Hash | null | undefined, now: Date): boolean {
  const until = id ? muted[id] : undefined
  return until === null || (until !== undefined && until > now.getTime())
}

/** In focus, or inside quiet hours. */
export function isOccupied({ focusUntil = 0, quiet }: Attention, now: Date): boolean {
  if (focusUntil > now.getTime()) return true
  if (!quiet) return false
  const minute = minuteOfDay(quiet.timeZone, now)
  return quiet.from < quiet.to ? quiet.from <= minute && minute < quiet.to : quiet.from <= minute || minute < quiet.to
}

/** A cache by time zone, since making a DateTimeFormat is slow. Keys are in lower case, which bounds their number. */
const clocks = new Map<string, Intl.DateTimeFormat>()

function minuteOfDay(timeZone: string, now: Date): number {
  const key = timeZone.toLowerCase()
  const clock = clocks.get(key) ?? new Intl.DateTimeFormat("en-GB", { timeZone, timeStyle: "short", hourCycle: "h23" })
  clocks.set(key, clock)
  const [hour = 0, minute = 0] = clock.format(now).split(":").map(Number)
  return hour * 60 + minute
}
