import { INTENTS, Outcome, Topic } from "@crosstalk/protocol/vocabulary"
import { type Command, Option } from "commander"
import { choice, collect, command, lazy, number, withSlices, withText } from "./parts.ts"

const reading = () => import("../commands/reading.ts")
const sending = () => import("../commands/sending.ts")

const TO = "marie; marie/api for one of her sessions; room:beta for a room; me/backend or me/all for your own"

export function defineMail(program: Command): void {
  program.commandsGroup("Mail:")

  withSlices(
    withText(
      command(program, "send", "send a message", 'send marie/api "the migration landed" --diff').argument("<to>", TO),
    ),
  )
    .addOption(choice("--intent <intent>", INTENTS, "fyi, or question to your own sessions"))
    .option("--reply-to <id>", "the message that this answers")
    .option("--thread <name>", "a name that groups messages")
    .addOption(choice("--topic <topic>", Topic.options, "none"))
    .action(lazy(sending, "sendMessage"))

  command(program, "read", "show waiting messages, oldest first, and mark them read", "read --open")
    .argument("[id]", "one message, read or not")
    .option("--all", "include mail that waits for a named session")
    .addOption(
      new Option("--open", "list the asks and handoffs that wait on you or on others").conflicts(["search", "thread"]),
    )
    .addOption(new Option("--search <words>", "find past messages, newest first").conflicts("thread"))
    .option("--thread <name>", "show a thread, by its name or an id in it")
    .option("--before <n>", "continue a search or a thread", number)
    .action(lazy(reading, "read"))

  command(program, "inbox", "open a page of what waits on you, without marking anything read", "inbox --no-open")
    .option("--no-open", "only print its address")
    .action(lazy(() => import("../commands/inbox.ts"), "inbox"))

  command(program, "slice", "show or save a message's attachment", "slice 7c1d0a9be2f4k6m3 0 --out fix.patch")
    .argument("<id>")
    .argument("[index]", "which slice", number, 0)
    .option("--out <file>", "save its exact bytes to a new file")
    .action(lazy(reading, "slice"))

  command(program, "sent", "show what became of your last 100 messages, or of one", "sent")
    .argument("[id]")
    .action(lazy(reading, "sent"))

  withSlices(
    withText(
      command(
        program,
        "ask",
        "ask a question, and wait for the answer",
        'ask marie "which port does staging use?"',
      ).argument("<to>", TO),
    ),
  )
    .option("--timeout <seconds>", "how long to wait (default 100); the question stays open after that", number)
    .action(lazy(sending, "askQuestion"))

  withSlices(
    withText(
      command(
        program,
        "answer",
        "answer, accept, decline, finish or withdraw",
        'answer 7c1d0a9be2f4k6m3 "8080"',
      ).argument("<id>"),
    ),
  )
    .addOption(choice("--outcome <outcome>", Outcome.options, "answer"))
    .action(lazy(sending, "answerItem"))

  const handoff = command(
    program,
    "handoff",
    "offer your work in this repository to someone",
    'handoff marie "finish the retry logic" --left "tests"',
  )
  withSlices(
    withText(handoff.argument("<to>", TO), "the goal; read from standard input if absent"),
    "start from ref, and not from the last pushed commit",
  )
    .option("--no-diff", "send no code")
    .option("--done <text>", "what is done")
    .option("--left <text>", "what is left")
    .option("--files <path>", "name a file that matters; can be repeated", collect)
    .action(lazy(sending, "handOver"))

  command(program, "take", "build a handoff in a new worktree, and accept it", "take 7c1d0a9be2f4k6m3")
    .argument("<id>")
    .option("--into <folder>", "where the worktree goes (default: beside this repository)")
    .action(lazy(() => import("../commands/take.ts"), "takeHandoff"))

  withText(
    command(
      program,
      "decide",
      "record a decision in DECISIONS.md",
      'decide "Use UUIDv7 for ids" --rationale "they sort" --tell marie',
    ),
  )
    .option("--rationale <text>", "why")
    .option("--supersedes <id>", "the decision that this replaces")
    .option("--tell <to>", "also send it, as an fyi")
    .action(lazy(sending, "recordDecision"))

  const sessions = () => import("../commands/sessions.ts")
  program.commandsGroup("Your own sessions:")
  command(program, "watch", "follow your sessions and mail, without marking anything read", "watch --project shop")
    .option("--project <name>", "only this project's")
    .action(lazy(sessions, "watchTraffic"))
  command(program, "approve", "answer a session's permission prompt from here", "approve").action(
    lazy(sessions, "approve"),
  )
}
