import { joinRoomQuestion, showRooms, termsOf } from "@crosstalk/text"
import type { Terminal } from "../terminal.ts"
import { withAccount } from "../with-account.ts"

export function create(terminal: Terminal, name: string, { team = false }: { team?: boolean }): Promise<void> {
  return withAccount(terminal, async (account) => {
    const room = await account.rooms.create(name, team)
    const next = `Bring people in with \`crosstalk invite --room ${room.name} --uses 5\`, or a peer with \`crosstalk room invite ${room.name} HANDLE\`.`
    await terminal.result(room, `Made ${room.address}, with you as its admin. ${next}\n${keepAnAdmin(room.name)}`)
  })
}

export function list(terminal: Terminal): Promise<void> {
  return withAccount(terminal, async (account) => {
    const rooms = await account.rooms.list()
    await terminal.result(rooms, showRooms(rooms, terminal.fence))
  })
}

export function invite(terminal: Terminal, name: string, who: string): Promise<void> {
  return withAccount(terminal, async (account) => {
    const { room, handle } = await account.rooms.invite(name, who)
    await terminal.result(room, `${handle} is invited to ${room.address}, and gets its mail from when they accept.`)
  })
}

export function accept(terminal: Terminal, name: string): Promise<void> {
  return withAccount(terminal, async (account) => {
    const room = await account.rooms.accept(name, async (offered) => {
      // Typing the command is consent enough, unless its members become peers or it replaces a room.
      if (offered.team || offered.continues) await terminal.insist(joinRoomQuestion(offered))
      else terminal.aside(termsOf(offered))
    })
    await terminal.result(
      room,
      `You are in ${room.address}. To post: crosstalk send room:${room.address.slice(1)} "hello"`,
    )
  })
}

export function decline(terminal: Terminal, name: string): Promise<void> {
  return withAccount(terminal, async (account) => {
    const room = await account.rooms.decline(name)
    await terminal.result(room, `Declined ${room.address}.`)
  })
}

export function leave(terminal: Terminal, name: string): Promise<void> {
  return withAccount(terminal, async (account) => {
    const room = await account.rooms.leave(name)
    await terminal.result(room, `You have left ${room.address}. Its earlier mail can still be read.`)
  })
}

export function remove(terminal: Terminal, name: string, who: string): Promise<void> {
  return withAccount(terminal, async (account) => {
    const { room, handle, stillPeer } = await account.rooms.remove(name, who)
    const remains = stillPeer
      ? ` They are still your peer, and can see your sessions and write to you; see \`crosstalk unpair ${handle}\`.`
      : ""
    await terminal.result(room, `${handle} is out of ${room.address}, and every link to it has ended.${remains}`)
  })
}

export function promote(terminal: Terminal, name: string, who: string): Promise<void> {
  return withAccount(terminal, async (account) => {
    const { room, handle } = await account.rooms.promote({ room: name, who }, (terms) =>
      terminal.insist(
        `Make ${terms.handle} an admin of ${terms.room.address}? They can then remove anyone, you included.`,
      ),
    )
    await terminal.result(room, `${handle} is now an admin of ${room.address}.`)
  })
}

export function carryOn(terminal: Terminal, name: string): Promise<void> {
  return withAccount(terminal, async (account) => {
    const room = await account.rooms.continue(name, (old) =>
      terminal.insist(`Continue ${old.address} in a new room of that name, as its admin, and invite its members?`),
    )
    const next =
      room.invited.length > 0
        ? ` Invited: ${room.invited.join(", ")}. Each gets its mail once they run: crosstalk room accept ${room.name}`
        : ""
    await terminal.result(room, `${room.address} goes on, with you as its admin.${next}\n${keepAnAdmin(room.name)}`)
  })
}

function keepAnAdmin(name: string): string {
  return `So that it outlives this machine: \`crosstalk room promote ${name} HANDLE\` makes a second admin, and \`crosstalk recovery\` gives you a recovery phrase.`
}
