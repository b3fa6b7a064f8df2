import { showPeers } from "@crosstalk/text"
import type { Terminal } from "../terminal.ts"
import { withAccount } from "../with-account.ts"

export function endPairing(terminal: Terminal, who: string): Promise<void> {
  return withAccount(terminal, async (account) => {
    const { handle, stillPeer } = await account.peers.unpair(who, (peer) =>
      terminal.insist(`Unpair from ${peer}? Pairing again takes a new link or code.`),
    )
    await terminal.result(
      { handle },
      stillPeer
        ? `You are unpaired, but ${handle} stays your peer while you share a team room.`
        : `You and ${handle} are no longer peers. Mail that was already sent can still be read.`,
    )
  })
}

export function peers(terminal: Terminal, { own = false }: { own?: boolean }): Promise<void> {
  return withAccount(terminal, async (account) => {
    const { peers: list, me } = await account.peers.list()
    await terminal.result(
      own ? [{ ...me, handle: "me" }, ...list] : list,
      showPeers(list, me.sessions, terminal.fence, account.now()),
    )
  })
}
