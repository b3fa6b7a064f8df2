import { type Account, type AccountOptions, excerptOf, type ReceivedMessage, type TrustLevel } from "@crosstalk/client"
import { type Activity, type Arriving, isDue, type Landing, landing, type PersonId } from "@crosstalk/protocol"
import type { Journal } from "./journal.ts"
import { activityOf, guards, type Speaker, type TurnState, triggeredBy, type Words } from "./state.ts"

/** Names the doctor's test message, which is no part of anyone's work. */
export const DOCTOR = "crosstalk doctor"

/** All that the rules of a turn need to know of a message. */
export type Gist = Words & Arriving

/** What an account needs to know about the agent that it sends for. */
export function agentOf(journals: Journal[]): Pick<AccountOptions, "triggeredBy" | "onSending"> {
  return {
    triggeredBy: () => [...new Set(journals.flatMap(({ state }) => triggeredBy(state)))],
    onSending({ id, kind }, toOwnSession) {
      for (const journal of journals)
        journal.record({ type: "sent", ask: kind === "ask" ? id : undefined, toOwnSession })
    },
  }
}

export function gistOf(account: Account, received: ReceivedMessage): Gist {
  const { own, standing, from, intent, triggeredBy, message } = received
  const { id, kind, sender, replyTo, room, content } = message
  const recipient = account.id
  const excerpt = excerptOf(content.text)
  // Someone else may hold a removed device. Our own id stands for that unknown
  // person, since it is never in the trust list.
  const speakers: Speaker[] =
    standing === "removed_device"
      ? [{ person: recipient, handle: `a removed device of ${from}`, excerpt }]
      : triggeredBy.map((person) => ({ person, handle: account.peers.handleOf(person), excerpt }))
  return {
    ...{ id, intent, sender, recipient, room: room?.id, stranger: standing === "stranger" },
    speakers: own ? [] : speakers,
    ownSession: !own && standing === "self" && content.fromAgent !== DOCTOR,
    answers: kind === "answer" && standing === "peer" ? replyTo : undefined,
    asker: kind === "ask" && standing === "peer" ? speakers[0] : undefined,
  }
}

/** The rules of a turn as they stand at one moment: trust, attention and the session's state can all change. */
export class TurnRules {
  readonly #turn: TurnState
  readonly #account: Account
  readonly #levels: Map<PersonId, TrustLevel>

  constructor(turn: TurnState, account: Account) {
    this.#turn = turn
    this.#account = account
    this.#levels = account.attention.trustLevels()
  }

  trustIn(person: PersonId): TrustLevel | undefined {
    return this.#levels.get(person)
  }

  /** As the journal records it. */
  words({ id, speakers, ownSession, answers, asker }: Words): Words {
    const trusted = (speaker: Speaker): Speaker => ({ ...speaker, trust: this.trustIn(speaker.person) })
    return { id, ownSession, answers, speakers: speakers.map(trusted), asker: asker && trusted(asker) }
  }

  guards(gist: Gist): boolean {
    return guards(this.#turn, this.words(gist))
  }

  landing(gist: Gist, activity: Activity = activityOf(this.#turn)): Landing {
    return landing(
      { ...gist, guards: this.guards(gist) },
      activity,
      this.#account.attention.rules(),
      this.#account.now(),
    )
  }

  /** Whether a plain read leaves it out. Otherwise a planner would take in a colleague's post with its worker's report. */
  keepsOut(gist: Gist): boolean {
    const { hooked, startedBy, collaborating, nudged, announced } = this.#turn
    const { state, ownWork } = activityOf(this.#turn)
    const unprompted = hooked && (startedBy !== "human" || collaborating || nudged) && (state !== "idle" || ownWork)
    return unprompted && this.guards(gist) && !announced.includes(gist.id) && !isDue(this.landing(gist))
  }
}

/** Call it before the messages' words can reach the model. */
export function recordShown(journal: Journal, account: Account, messages: ReceivedMessage[]): void {
  if (messages.length === 0) return
  const rules = new TurnRules(journal.state, account)
  journal.record({ type: "shown", mail: messages.map((received) => rules.words(gistOf(account, received))) })
}
