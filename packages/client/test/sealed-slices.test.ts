import { randomBytes } from "node:crypto"
import { expect, test } from "vitest"
import { openBytes, sealBytes } from "../src/identity/sealing.ts"

test("a slice opens whole, wherever the end of a chunk falls in its last bytes or its tag", () => {
  const chunkBytes = 32
  for (let length = 0; length <= 2 * chunkBytes; length++) {
    const data = randomBytes(length)
    const { key, chunks } = sealBytes(data)
    const sealed = [...chunks(chunkBytes)]
    expect(sealed.slice(0, -1).filter((chunk) => chunk.length !== chunkBytes)).toEqual([])
    expect(openBytes(Buffer.concat(sealed), key)).toEqual(data)
    expect(Buffer.concat([...chunks(3)])).toEqual(Buffer.concat(sealed))
  }
})
