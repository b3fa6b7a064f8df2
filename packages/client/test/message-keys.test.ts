import { randomBytes } from "node:crypto"
import { keysFromSeed } from "@crosstalk/protocol"
import { expect, test } from "vitest"
import { isSealedToOthers, MessageKeys } from "../src/identity/message-keys.ts"

const [paul, marie, ben] = [0, 1, 2].map(() => keysFromSeed("X25519", randomBytes(32)))
const ring = (...pairs) => new Map(pairs.map((pair) => [pair.publicKey, pair]))
const wrappedIn = (body: string) => body.split(" ")[1]

test("messages to the same mail keys share a key, and no other message does", async () => {
  const sender = new MessageKeys()
  const to = (...pairs) => sender.seal("hello", [...ring(...pairs).keys()])
  const [first, second, other] = await Promise.all([to(paul, marie), to(paul, marie), to(paul, marie, ben)])
  expect(first).not.toBe(second)
  expect(wrappedIn(first)).toBe(wrappedIn(second))

  const bens = new MessageKeys()
  expect(await bens.open(other, ring(ben))).toBe("hello")
  expect(await bens.open(first, ring(ben))).toBeUndefined()
  expect(await bens.open(`${first.split(" ")[0]} ${wrappedIn(other)}`, ring(ben))).toBeUndefined()
  expect([first, other].map((body) => isSealedToOthers(body, ring(ben)))).toEqual([true, false])
})

test("a message that came before its mail key opens once that has arrived", async () => {
  const body = await new MessageKeys().seal("hello", [marie.publicKey])
  const reader = new MessageKeys()
  expect(await reader.open(body, ring(paul))).toBeUndefined()
  expect(await reader.open(body, ring(paul, marie))).toBe("hello")
})
