import { badInput, type Topic } from "@crosstalk/protocol"
import type { SliceRequest } from "../git/slices.ts"
import type { Override } from "./submit.ts"

/** What the sending verbs have in common. */
export interface Draft {
  to: string
  text: string
  slices?: SliceRequest[]
  /** The checkout that the message is about. The default is the account's folder. */
  folder?: string
  thread?: string
  topic?: Topic
  fromAgent?: string
  override?: Override
}

export function requireText(text: string, what: string): void {
  if (!text.trim()) throw badInput(`Not sent: ${what} is empty.`)
}
