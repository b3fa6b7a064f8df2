import { listPeers, peerOf, unpair } from "@crosstalk/client"
import { showPeers } from "@crosstalk/text"
import type { Terminal } from "../terminal.ts"
import { withClient } from "../with-client.ts"

export function endPairing(terminal: Terminal, who: string): Promise<void> {
  return withClient(terminal, async (client) => {
    const { handle, stillPeer } = await unpair(client, who, (peer) =>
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
  return withClient(terminal, async (client) => {
    const list = await listPeers(client)
    const me = await peerOf(client, client.contacts.me)
    await terminal.result(
      own ? [{ ...me, handle: "me" }, ...list] : list,
      showPeers(list, me.sessions, terminal.fence, client.now()),
    )
  })
}
