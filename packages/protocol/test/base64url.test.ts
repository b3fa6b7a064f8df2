import fc from "fast-check"
import { base64url as jose } from "jose"
import { expect, test } from "vitest"
import { decode, encode } from "../src/base/base64url.ts"

test("base64url encodes and decodes as jose's does", () => {
  const input = fc.oneof(fc.uint8Array({ maxLength: 300 }), fc.string({ unit: "binary" }))
  fc.assert(
    fc.property(input, (value) => {
      const text = jose.encode(value)
      expect(encode(value)).toBe(text)
      expect(decode(text)).toStrictEqual(jose.decode(text))
      expect(decode(Buffer.from(text))).toStrictEqual(jose.decode(text))
    }),
    { seed: 1, numRuns: 500 },
  )
})

test.each(["a", "ab+c", "ab/c", "ab.c", "abé", "abc=", "ab c", "abc\n"])("%j is not base64url", (text) => {
  expect(() => decode(text)).toThrow(TypeError)
})
