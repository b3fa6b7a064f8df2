import { expect, test } from "vitest"
import * as z from "zod"
import * as everything from "../src/index.ts"

const protocol = { ...everything }

/** One line for each field, so that a change shows as a small diff. */
function lines(value: unknown, path: string): string[] {
  if (typeof value !== "object" || value === null) return [`${path} ${JSON.stringify(value)}`]
  const isPlain = (each: unknown) => typeof each !== "object" || each === null
  const entries = Object.entries(value).filter(([key]) => key !== "$schema")
  const own = entries.filter(([, each]) => isPlain(each) || (Array.isArray(each) && each.every(isPlain)))
  const nested = entries.filter((entry) => !own.includes(entry))
  return [
    ...(own.length > 0 ? [`${path} ${JSON.stringify(Object.fromEntries(own))}`] : []),
    ...nested.flatMap(([key, each]) => lines(each, key === "properties" ? path : `${path}.${key}`)),
  ]
}

/** If this fails, check the change against "Versions" in docs/internals/protocol.md, then run the test with `--update`. */
test("the wire and the signed formats are as recorded", async () => {
  const { requests, personRules, roomRules } = protocol
  const framing = ["RequestFrame", "ReplyFrame", "RelayEvent", "RelayRefusal", "Challenge", "NewerBody"]
  const signed = ["Message", "EntryFrame", "AttentionRecord", "SessionCard", "PresenceGrant", "Footprint"]
  const schemas = [
    ...[...framing, ...signed].map((name) => [name, protocol[name]]),
    ["PersonChange", personRules.change],
    ["RoomChange", roomRules.change],
    ...Object.entries(requests).flatMap(([type, { params, result }]) => [
      [`${type}:params`, params],
      [`${type}:result`, result],
    ]),
  ]
  const constants = ["PROTOCOL_VERSION", "SOCKET_PATH", "MAX_FRAME_BYTES", "SLICE_CHUNK_BYTES", "MOVES"]
  const recorded = [
    ...constants.flatMap((name) => lines(protocol[name], name)),
    ...schemas.flatMap(([name, schema]) =>
      lines(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }), name),
    ),
  ]
  await expect(`${recorded.join("\n")}\n`).toMatchFileSnapshot("wire.snapshot.txt")
})
