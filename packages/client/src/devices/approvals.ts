/**
 * A permission prompt, relayed to its own person. Requests and verdicts are signed by one of that
 * person's devices and sealed to their own mail key. They are not mail: no hold applies and no read returns them.
 */

import {
  hasDevice,
  hashOf,
  MAX_LABEL_CHARS,
  type Purpose,
  RandomId,
  randomId,
  SECOND_MS,
  sign,
  verify,
} from "@crosstalk/protocol"
import * as z from "zod"
import { harmlessJson } from "../base/harmless.ts"
import { catchTransient, tolerating } from "../connection/transient.ts"
import type { IdentityParts } from "../identity/parts.ts"
import { keyIdOf, openWith, sealTo } from "../identity/sealing.ts"

/** Longer input would take more than a dozen dialogs to show whole, so it can be approved only where it was asked. */
const MAX_SHOWN_CHARS = 2000
const RENEW_EVERY_MS = 3 * SECOND_MS

const Label = z.string().max(MAX_LABEL_CHARS)
/** `input` is JSON text: what is shown and what is hashed are the same characters. */
const Request = z.object({
  nonce: RandomId,
  tool: Label,
  input: z.string().max(MAX_SHOWN_CHARS),
  from: Label,
  approver: Label.optional(),
})
const Verdict = z.object({ nonce: RandomId, hash: z.string(), allow: z.boolean() })

export type ApprovalRequest = z.infer<typeof Request> & { machine: string }

export interface Prompt {
  tool: string
  input: unknown
  /** Which session asks, for the human. */
  from: string
  approver?: string
}

/** Waits for a verdict until `over` fires. Undefined is no verdict, which allows nothing. */
export async function requestApproval(
  parts: Pick<IdentityParts, "connection" | "contacts">,
  { tool, input, from, approver }: Prompt,
  over: AbortSignal,
): Promise<boolean | undefined> {
  const request = Request.safeParse({
    nonce: randomId(),
    tool,
    input: visibleJson(input ?? {}),
    from: from.slice(-MAX_LABEL_CHARS),
    approver,
  }).data
  if (!request) return undefined
  const look = async (): Promise<boolean | undefined> => {
    await parts.connection.connect()
    const { verdict } = await parts.connection.request("approval.ask", {
      id: request.nonce,
      request: await sealForSelf(parts, "approval-request", request),
    })
    const answer = (await openOwn(parts, "approval-verdict", Verdict, verdict))?.payload
    return answer?.nonce === request.nonce && answer.hash === hashOfCall(request) ? answer.allow : undefined
  }
  while (!over.aborted) {
    const changed = parts.connection.next("approvals_changed", RENEW_EVERY_MS, over)
    const allow = await look().catch(tolerating("too_many")).catch(catchTransient)
    if (typeof allow === "boolean") return allow
    await changed
  }
  return undefined
}

export async function pendingApprovals(
  parts: Pick<IdentityParts, "connection" | "contacts">,
): Promise<ApprovalRequest[]> {
  const { requests } = await parts.connection.request("approval.list", {})
  const opened = await Promise.all(requests.map((sealed) => openOwn(parts, "approval-request", Request, sealed)))
  return opened.flatMap((signed) =>
    signed ? { ...signed.payload, machine: parts.contacts.me.state.devices.get(signed.signer)?.name ?? "" } : [],
  )
}

/** Only for code that has just had a human's answer. Says whether it was the first. */
export async function giveVerdict(
  parts: Pick<IdentityParts, "connection" | "contacts">,
  request: ApprovalRequest,
  allow: boolean,
): Promise<boolean> {
  const verdict = await sealForSelf(parts, "approval-verdict", {
    nonce: request.nonce,
    hash: hashOfCall(request),
    allow,
  })
  return (await parts.connection.request("approval.answer", { id: request.nonce, verdict })).counted
}

/** Also escapes what has no width, or would pass for a space. */
function visibleJson(input: unknown): string {
  return harmlessJson(input).replace(/[\p{Cf}\p{Default_Ignorable_Code_Point}]|[^\S ]/gu, (character) =>
    character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  )
}

function hashOfCall({ tool, input }: { tool: string; input: string }): string {
  return hashOf(JSON.stringify([tool, input]))
}

async function sealForSelf(
  { contacts }: Pick<IdentityParts, "contacts">,
  purpose: Purpose,
  payload: object,
): Promise<string> {
  return sealTo(await sign(purpose, payload, contacts.device.signing), contacts.me.state.mailKey.publicKey)
}

/** Anyone can seal to our mail key. Only a device that our log lists now can sign. */
async function openOwn<Payload>(
  { contacts }: Pick<IdentityParts, "contacts">,
  purpose: Purpose,
  schema: z.ZodType<Payload>,
  sealed: string | null | undefined,
): Promise<{ signer: string; payload: Payload } | undefined> {
  if (!sealed) return undefined
  const jws = await openWith(sealed, (await contacts.mailKeys()).all.get(keyIdOf(sealed)))
  // What does not verify counts as absent.
  const signed = await verify(purpose, schema, jws ?? "").catch(() => undefined)
  return signed && hasDevice(contacts.me.state, signed.signer) ? signed : undefined
}
