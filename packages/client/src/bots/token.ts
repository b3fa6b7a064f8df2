import { hkdfSync, randomBytes } from "node:crypto"
import { badInput, keysFromSeed, PersonId, parseJson, RandomId } from "@crosstalk/protocol"
import * as z from "zod"
import type { DeviceKeys } from "../store/device.ts"

/** The secret scan knows a token by this. The rest is base64url, which GitLab can mask. */
const PREFIX = "crosstalk_bot_"

/** The bot's id is the hash of its log, which names its room. So a relay cannot show it another. */
const BotToken = z.object({ seed: z.base64url().length(43), bot: PersonId, relayId: RandomId, relay: z.url() })
export type BotToken = z.infer<typeof BotToken>

export function newSeed(): string {
  return randomBytes(32).toString("base64url")
}

export function botKeys(seed: string): DeviceKeys {
  const derive = (label: string): Buffer => Buffer.from(hkdfSync("sha256", seed, "", `crosstalk bot ${label}`, 32))
  return { signing: keysFromSeed("Ed25519", derive("signing")), box: keysFromSeed("X25519", derive("box")) }
}

export function formatToken(token: BotToken): string {
  return PREFIX + Buffer.from(JSON.stringify(token)).toString("base64url")
}

export function parseToken(pasted: string): BotToken {
  const text = pasted.replace(/[\s"']/g, "")
  const json = Buffer.from(text.slice(PREFIX.length), "base64url").toString()
  const token = text.startsWith(PREFIX) && parseJson(BotToken, json)
  if (!token) throw badInput("CROSSTALK_TOKEN is not a whole bot token. Copy all that `crosstalk bot create` printed.")
  return token
}
