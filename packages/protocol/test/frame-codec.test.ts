import fc from "fast-check"
import { expect, test } from "vitest"
import { decodeFrame, encodeFrame, splitFrame } from "../src/index.ts"

const received = (sent: string | Buffer) => decodeFrame(splitFrame(Buffer.from(sent), typeof sent !== "string"))

test("every frame arrives as it was sent", () => {
  const note = fc.string({ unit: "grapheme" }).map((text) => `${text}\n`)
  const delivery = fc.record({ note, body: fc.string() })
  const chunk = fc.record({ note, data: fc.uint8Array().map((bytes) => Buffer.from(bytes)) })
  const page = fc.record({ mail: fc.array(delivery), more: fc.boolean() })
  const holder = fc.oneof(delivery, chunk, page, fc.record({ data: note }), fc.constant(null))
  const frame = fc.oneof(fc.record({ ref: fc.nat(), params: holder }), fc.record({ result: holder }), page)
  fc.assert(
    fc.property(frame, (sent) => void expect(received(encodeFrame(sent))).toEqual(sent)),
    { seed: 1, numRuns: 500 },
  )
})

test("bodies follow the JSON, unescaped", () => {
  const offer = { event: "offer", mail: [{ body: '"a"' }, { body: "bc" }] }
  expect(String(encodeFrame(offer))).toBe('{"event":"offer","mail":[{"body":3},{"body":2}]}\n"a"bc')
  expect(encodeFrame({ ref: 1, result: {} })).toBe('{"ref":1,"result":{}}')
})

test.each([2, 4, -3, 2.5, 1e308, '"3"'])(
  "a frame with three bytes of payload and a length of %s is refused",
  (length) => {
    expect(received(Buffer.from(`{"params":{"body":${length}}}\nabc`))).toBeUndefined()
  },
)
