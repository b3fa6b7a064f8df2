import { Argument, type OptionValues } from "commander"
import { ACTS, CONSENTS, type Definitions, READS } from "./definition.ts"

const off = (description: string): Argument => new Argument("[off]", description).choices(["off"])

const setsBudget = ({ notices, exchanges }: OptionValues): boolean => (notices ?? exchanges) !== undefined

/** A new `mute`, `focus` or `quiet` replaces the last one, so any of them can shorten a hold. */
export const ATTENTION = {
  status: {
    description: "show who you are, and what waits",
    example: "status --line",
    effect: READS,
    takes: (command) => command.option("--line", "one short line, for a status line"),
  },
  notify: {
    description: "raise desktop notifications for what needs you",
    example: "notify on",
    effect: ACTS,
    takes: (command) => command.addArgument(new Argument("<on|off>").choices(["on", "off"])),
  },
  mute: {
    description: "hold all mail from a person or a room",
    example: "mute room:beta 2 days",
    effect: CONSENTS,
    takes: (command) => command.argument("<who>").argument("[duration...]", "until unmuted if absent"),
  },
  unmute: {
    description: "let their mail land again",
    example: "unmute marie",
    effect: CONSENTS,
    takes: (command) => command.argument("<who>"),
  },
  focus: {
    description: "hold all but blocking mail for a while",
    example: "focus 90 min",
    effect: CONSENTS,
    takes: (command) => command.argument("[duration...]", 'an hour if absent, or "off"'),
  },
  quiet: {
    description: "do the same every day, in your time zone",
    example: "quiet 10pm-8am",
    effect: CONSENTS,
    takes: (command) => command.argument("<hours...>", 'a range, or "off"'),
  },
  hide: {
    description: "keep this repository out of what peers see",
    example: "hide",
    effect: { consents: ({ args }) => args.length > 0 },
    takes: (command) => command.addArgument(off("show it again")),
  },
  trust: {
    description: "let a stand-in answer the asks of a peer or a team room",
    example: "trust marie",
    effect: CONSENTS,
    takes: (command) =>
      command
        .argument("<who>", "a handle, or room:NAME")
        .addArgument(off("stop trusting them"))
        .option("--act", "also let their mail start unguarded turns, under your usual permissions"),
  },
  "trust list": {
    description: "list whom you trust, and how far",
    example: "trust list",
    effect: READS,
  },
  attention: {
    description: "show your rules and who caused how many notices, and set the budgets",
    example: "attention --notices 20",
    effect: { onlyReads: ({ options }) => !setsBudget(options), consents: ({ options }) => setsBudget(options) },
    takes: (command) =>
      command
        .option("--notices <n|off>", "notices an hour (default 40)")
        .option("--exchanges <n|off>", "notices from one sender between your prompts (default 8)"),
  },
} satisfies Definitions
