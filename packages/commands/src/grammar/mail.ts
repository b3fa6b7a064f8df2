import { INTENTS, Outcome, Topic } from "@crosstalk/protocol/vocabulary"
import { Option, type OptionValues } from "commander"
import { ACTS, CONSENTS, type Definitions, READS } from "./definition.ts"
import { choice, collect, number, withFolder, withSlices, withText } from "./parts.ts"

const TO =
  "marie, or marie,li; marie/api for one of her sessions; room:beta for a room; me/backend or me/all for your own"

const hasSlices = ({ diff, file }: OptionValues): boolean => Boolean(diff || file)

export const MAIL = {
  send: {
    description: "send a message",
    example: 'send marie/api "the migration landed" --diff',
    effect: { attaches: ({ options }) => hasSlices(options) },
    takes: (command) =>
      withSlices(withText(command.argument("<to>", TO)))
        .addOption(choice("--intent <intent>", INTENTS, "fyi, or question to your own sessions"))
        .option("--reply-to <id>", "the message that this answers")
        .option("--thread <name>", "a name that groups messages")
        .addOption(choice("--topic <topic>", Topic.options, "none")),
  },
  read: {
    description: "show waiting messages, oldest first, and mark them read",
    example: "read --open",
    effect: READS,
    takes: (command) =>
      command
        .argument("[id]", "one message, read or not")
        .option("--peek", "mark nothing read")
        .option("--all", "include mail that waits for a named session")
        .addOption(
          new Option("--open", "list the asks and handoffs that wait on you or on others").conflicts([
            "search",
            "thread",
          ]),
        )
        .addOption(new Option("--search <words>", "find past messages, newest first").conflicts("thread"))
        .option("--thread <name>", "show a thread, by its name or an id in it")
        .option("--before <n>", "continue a search or a thread", number),
  },
  inbox: {
    description: "open a page of what waits on you, without marking anything read",
    example: "inbox --no-open",
    // The URL that it prints holds a token, with which anyone can give consent on the page.
    effect: CONSENTS,
    takes: (command) => command.option("--no-open", "only print its address"),
  },
  slice: {
    description: "show or save a message's attachment",
    example: "slice 7c1d0a9be2f4k6m3 0 --out fix.patch",
    effect: { onlyReads: ({ options }) => options.out === undefined },
    takes: (command) =>
      command
        .argument("<id>")
        .argument("[index]", "which slice", number, 0)
        .option("--out <file>", "save its exact bytes to a new file"),
  },
  sent: {
    description: "show what became of your last 100 messages, or of one",
    example: "sent",
    effect: READS,
    takes: (command) => command.argument("[id]"),
  },
  unsend: {
    description: "delete a message for those who have not read it, and show who has",
    example: "unsend 7c1d0a9be2f4k6m3",
    effect: ACTS,
    takes: (command) => command.argument("<id>"),
  },
  ask: {
    description: "ask a question, and wait for the answer",
    example: 'ask marie "which port does staging use?"',
    effect: { attaches: ({ options }) => hasSlices(options) },
    takes: (command) =>
      withSlices(withText(command.argument("<to>", TO))).option(
        "--timeout <seconds>",
        "how long to wait (default 100); the question stays open after that",
        number,
      ),
  },
  answer: {
    description: "answer, accept, decline, finish or withdraw",
    example: 'answer 7c1d0a9be2f4k6m3 "8080"',
    effect: {
      consents: ({ options }) => options.outcome === "accept",
      attaches: ({ options }) => hasSlices(options) || (options.outcome === "done" && options.diff !== false),
    },
    takes: (command) =>
      withSlices(withText(command.argument("<id>")))
        .option("--no-diff", "with done: send no code back")
        .addOption(choice("--outcome <outcome>", Outcome.options, "answer")),
  },
  handoff: {
    description: "offer your work in this repository to someone",
    example: 'handoff marie "finish the retry logic" --left "tests"',
    effect: { attaches: ({ options }) => hasSlices(options) || options.diff !== false },
    takes: (command) =>
      withSlices(
        withText(command.argument("<to>", TO), "the goal; read from standard input if absent"),
        "start from ref, and not from the last pushed commit",
      )
        .option("--no-diff", "send no code")
        .option("--done <text>", "what is done")
        .option("--left <text>", "what is left")
        .option("--files <path>", "name a file that matters; can be repeated", collect),
  },
  take: {
    description: "build a handoff, or the work that came back, in a new worktree",
    example: "take 7c1d0a9be2f4k6m3",
    effect: CONSENTS,
    takes: (command) =>
      command
        .argument("<id>")
        .option("--into <folder>", "where the worktree goes (default: beside this repository)")
        .option("--review", "build any diff to look at, and accept nothing"),
  },
  decide: {
    description: "record a decision in DECISIONS.md",
    example: 'decide "Use UUIDv7 for ids" --rationale "they sort" --tell marie',
    effect: ACTS,
    takes: (command) =>
      withFolder(withText(command))
        .option("--rationale <text>", "why")
        .option("--supersedes <id>", "the decision that this replaces")
        .option("--tell <to>", "also send it, as an fyi"),
  },
} satisfies Definitions

export const OWN_SESSIONS = {
  watch: {
    description: "follow your sessions and mail, without marking anything read",
    example: "watch --project shop",
    effect: READS,
    takes: (command) => command.option("--project <name>", "only this project's"),
  },
  approve: {
    description: "answer a session's permission prompt from here",
    example: "approve",
    effect: CONSENTS,
  },
} satisfies Definitions
