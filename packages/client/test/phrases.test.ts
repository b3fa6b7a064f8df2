import { expect, test } from "vitest"
import { phraseHits } from "../src/secrets/phrases.ts"

/** As short as a phrase can be. */
const PHRASE = "era own fan era cry way ask any pet top aim few"

test("the scan's skipping misses no recovery phrase, wherever it starts", () => {
  for (let length = 0; length < 120; length++) {
    const before = `q${"q qq ".repeat(24).slice(0, length)} `
    expect(phraseHits(`${before}${PHRASE} qq`)).toEqual([{ index: before.length, what: "a recovery phrase" }])
  }
})
