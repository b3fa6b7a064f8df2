import { hkdfSync } from "node:crypto"
import { setTimeout as pause } from "node:timers/promises"
import { failure, parseJson, type RandomId, Refused, SECOND_MS, type SlotPurpose } from "@crosstalk/protocol"
import type * as z from "zod"
import type { Requester } from "../connection/socket.ts"
import { openUnder, sealUnder } from "../identity/sealing.ts"
import { type Code, newWords } from "./code.ts"

/** The other side's program answers in milliseconds, and a human types for minutes, so the pause grows. */
const FIRST_POLL_MS = 10
const LAST_POLL_MS = 200
/** For each step once both sides are there. */
const STEP_PATIENCE_MS = 30 * SECOND_MS
/** Stretching protects a stored password record. This one lives in memory, for a single attempt. */
const keyStretching = { "argon2id-custom": { iterations: 1, memory: 8, parallelism: 1 } }
const WRONG = "wrong"

/** Two clients that have proved to each other that they know one code. The relay sees only ciphertext. */
export interface Meeting {
  /** The same on both sides, and unique to this meeting. */
  id: string
  say(value: object): Promise<void>
  hear<Value>(schema: z.ZodType<Value>): Promise<Value>
}

/** The offering side plays OPAQUE's server. It answers one attempt, right or wrong. */
export async function hostMeeting(
  relay: Requester,
  relayId: RandomId,
  purpose: SlotPurpose,
  show: (code: Code) => Promise<void>,
): Promise<Meeting> {
  const { client, server } = await loadOpaque()
  const { slot, ticket } = await relay.request("slot.open", { purpose })
  const password = newWords()
  const identifiers = identifiersOf(relayId, purpose, slot)
  const account = { serverSetup: server.createSetup(), userIdentifier: purpose }
  const { clientRegistrationState, registrationRequest } = client.startRegistration({ password })
  const { registrationResponse } = server.createRegistrationResponse({ ...account, registrationRequest })
  const { registrationRecord } = client.finishRegistration({
    password,
    clientRegistrationState,
    registrationResponse,
    identifiers,
    keyStretching,
  })

  await show({ slot, words: password })
  const line = new SlotLine(relay, slot, ticket)
  const startLoginRequest = await line.hear(Number.POSITIVE_INFINITY)
  const { serverLoginState, loginResponse } = orWrong(() =>
    server.startLogin({ ...account, registrationRecord, startLoginRequest, identifiers }),
  )
  await line.say(loginResponse)
  const finishLoginRequest = await line.hear()
  const { sessionKey } = orWrong(() => server.finishLogin({ serverLoginState, finishLoginRequest, identifiers }))
  return meetingOn(line, sessionKey, "host", "guest")
}

export async function joinMeeting(
  relay: Requester,
  relayId: RandomId,
  purpose: SlotPurpose,
  { slot, words: password }: Code,
): Promise<Meeting> {
  const { client } = await loadOpaque()
  const line = new SlotLine(relay, slot, (await relay.request("slot.claim", { slot, purpose })).ticket)
  const { clientLoginState, startLoginRequest } = client.startLogin({ password })
  await line.say(startLoginRequest)
  const loginResponse = await line.hear()
  const identifiers = identifiersOf(relayId, purpose, slot)
  const login = orWrong(() =>
    client.finishLogin({ clientLoginState, loginResponse, password, identifiers, keyStretching }),
  )
  // A wrong guess fails on this side, so the other must be told.
  await line.say(login?.finishLoginRequest ?? WRONG)
  if (!login) throw new Refused({ code: "code_wrong" })
  return meetingOn(line, login.sessionKey, "guest", "host")
}

/** Binds the exchange to its purpose, so that a code for pairing cannot link a device. */
function identifiersOf(relayId: RandomId, purpose: SlotPurpose, slot: number): { client: string; server: string } {
  return { client: `crosstalk ${purpose}`, server: `${relayId} ${slot}` }
}

function orWrong<Value>(step: () => Value): Value {
  try {
    return step()
  } catch {
    throw new Refused({ code: "code_wrong" })
  }
}

/** Each message has a key of its own, so none can be reflected, replayed or reordered. */
function meetingOn(line: SlotLine, sessionKey: string, self: string, other: string): Meeting {
  const derive = (label: string): Buffer =>
    Buffer.from(hkdfSync("sha256", sessionKey, "", `crosstalk meeting ${label}`, 32))
  let [said, heard] = [0, 0]
  return {
    id: derive("id").toString("base64url"),
    say: async (value) => line.say(await sealUnder(JSON.stringify(value), self, derive(`${self} ${said++}`))),
    async hear(schema) {
      const value = parseJson(schema, (await openUnder(await line.hear(), derive(`${other} ${heard++}`))) ?? "")
      if (value === undefined) throw new Refused({ code: "bad_signature" })
      return value
    },
  }
}

class SlotLine {
  readonly #relay: Requester
  readonly #address: { slot: number; ticket: RandomId }
  #heard = 0

  constructor(relay: Requester, slot: number, ticket: RandomId) {
    this.#relay = relay
    this.#address = { slot, ticket }
  }

  async say(say: string): Promise<void> {
    await this.#relay.request("slot.exchange", { ...this.#address, say })
  }

  async hear(patienceMs = STEP_PATIENCE_MS): Promise<string> {
    const started = performance.now()
    const waited = (): number => performance.now() - started
    for (; waited() < patienceMs; await pause(Math.min(FIRST_POLL_MS + waited() / 4, LAST_POLL_MS))) {
      const next = (await this.#relay.request("slot.exchange", this.#address)).heard[this.#heard]
      if (next === undefined) continue
      this.#heard += 1
      return next
    }
    throw failure(
      "network_failed",
      "The other side stopped answering, and the code is spent. Start again for a new one.",
    )
  }
}

/** Starting this library costs 8 MiB, and few processes ever pair. */
async function loadOpaque(): Promise<typeof import("@serenity-kit/opaque")> {
  const opaque = await import("@serenity-kit/opaque")
  await opaque.ready
  return opaque
}
