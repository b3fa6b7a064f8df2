import { parseJson, type RandomId, Refused, type RelayEvent, RequestFrame, randomId } from "@crosstalk/protocol"
import type { WebSocket } from "@fastify/websocket"
import type { ReportFailure } from "../failure.ts"
import type { Identity } from "../identity/login.ts"
import type { Attendance } from "../presence/attendance.ts"

export interface Member extends Identity {
  attendance: Attendance
}

export type Answer = (connection: Connection, type: string, params: unknown) => Promise<object>

/** One socket: frames in, replies and events out. A bad frame is refused and the socket stays open. */
export class Connection {
  /** Also the nonce that its login must sign. */
  readonly id: RandomId = randomId()
  member: Member | undefined
  /** Heartbeats since the other side was last heard. */
  silentBeats = 0
  readonly socket: WebSocket

  constructor(socket: WebSocket, answer: Answer, reportFailure: ReportFailure) {
    this.socket = socket
    socket.on("pong", () => {
      this.silentBeats = 0
    })
    socket.on("message", async (data: Buffer) => {
      if (!this.open) return
      this.silentBeats = 0
      const frame = parseJson(RequestFrame, data.toString())
      try {
        if (!frame) throw new Refused({ code: "malformed_frame", field: "" })
        this.#send({ ref: frame.ref, result: await answer(this, frame.type, frame.params) })
      } catch (error) {
        if (!(error instanceof Refused)) reportFailure(error)
        this.#send({
          ref: frame?.ref,
          refusal: error instanceof Refused ? error.refusal : { code: "relay_unavailable" },
        })
      }
    })
  }

  get open(): boolean {
    return this.socket.readyState === this.socket.OPEN
  }

  push(event: RelayEvent): void {
    this.#send(event)
  }

  #send(frame: object): void {
    if (this.open) this.socket.send(JSON.stringify(frame))
  }
}
