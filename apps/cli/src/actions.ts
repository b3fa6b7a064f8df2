import type { CommandName } from "@crosstalk/commands/grammar"
import type { Terminal } from "./terminal.ts"

/** Called with the terminal, the command's arguments, then its options. */
type Action = (terminal: Terminal, ...rest: never[]) => Promise<void>

/** Each command's code is loaded only when it runs. */
export const ACTIONS: Record<CommandName, () => Promise<Action>> = {
  relay: async () => (await import("./commands/relay.ts")).relay,
  join: async () => (await import("./commands/join.ts")).join,
  install: async () => (await import("./commands/plugin.ts")).install,
  uninstall: async () => (await import("./commands/plugin.ts")).uninstall,
  doctor: async () => (await import("./commands/doctor.ts")).doctor,
  mcp: async () => async () => (await import("@crosstalk/mcp")).serveStdio(),

  send: async () => (await import("./commands/sending.ts")).sendMessage,
  read: async () => (await import("./commands/reading.ts")).read,
  inbox: async () => (await import("./commands/inbox.ts")).inbox,
  slice: async () => (await import("./commands/reading.ts")).slice,
  sent: async () => (await import("./commands/reading.ts")).sent,
  unsend: async () => (await import("./commands/sending.ts")).unsend,
  ask: async () => (await import("./commands/sending.ts")).askQuestion,
  answer: async () => (await import("./commands/sending.ts")).answerItem,
  handoff: async () => (await import("./commands/sending.ts")).handOver,
  take: async () => (await import("./commands/take.ts")).takeHandoff,
  decide: async () => (await import("./commands/sending.ts")).recordDecision,
  watch: async () => (await import("./commands/sessions.ts")).watchTraffic,
  approve: async () => (await import("./commands/sessions.ts")).approve,

  invite: async () => (await import("./commands/links.ts")).makeInvitation,
  "invite list": async () => (await import("./commands/links.ts")).list,
  "invite revoke": async () => (await import("./commands/links.ts")).revoke,
  pair: async () => (await import("./commands/codes.ts")).pair,
  unpair: async () => (await import("./commands/people.ts")).endPairing,
  peers: async () => (await import("./commands/people.ts")).peers,
  overlaps: async () => (await import("./commands/overlaps.ts")).overlaps,
  "room create": async () => (await import("./commands/rooms.ts")).create,
  "room list": async () => (await import("./commands/rooms.ts")).list,
  "room invite": async () => (await import("./commands/rooms.ts")).invite,
  "room accept": async () => (await import("./commands/rooms.ts")).accept,
  "room decline": async () => (await import("./commands/rooms.ts")).decline,
  "room leave": async () => (await import("./commands/rooms.ts")).leave,
  "room remove": async () => (await import("./commands/rooms.ts")).remove,
  "device link": async () => (await import("./commands/codes.ts")).linkDevice,
  "device list": async () => (await import("./commands/devices.ts")).list,
  "device remove": async () => (await import("./commands/devices.ts")).remove,
  use: async () => (await import("./commands/use.ts")).use,
  leave: async () => (await import("./commands/devices.ts")).retire,

  status: async () => (await import("./commands/status.ts")).status,
  notify: async () => (await import("./commands/status.ts")).notify,
  mute: async () => (await import("./commands/attention.ts")).muteSome,
  unmute: async () => (await import("./commands/attention.ts")).unmuteSome,
  focus: async () => (await import("./commands/attention.ts")).setFocus,
  quiet: async () => (await import("./commands/attention.ts")).setQuiet,
  hide: async () => (await import("./commands/attention.ts")).hideRepository,
  trust: async () => (await import("./commands/trust.ts")).trust,
  "trust list": async () => (await import("./commands/trust.ts")).listTrust,
  attention: async () => (await import("./commands/attention.ts")).budgets,

  reconnect: async () => (await import("./commands/admin.ts")).follow,
  "admin people": async () => (await import("./commands/admin.ts")).people,
  "admin invite": async () => (await import("./commands/admin.ts")).invite,
  "admin promote": async () => (await import("./commands/admin.ts")).makeAdmin,
  "admin remove": async () => (await import("./commands/admin.ts")).remove,
  "admin backup": async () => (await import("./commands/admin.ts")).backup,
}
