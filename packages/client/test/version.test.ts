import { expect, test } from "vitest"
import { compareVersions } from "../src/base/version.ts"

test.each([
  ["0.10.0", "0.9.9", 1],
  ["1.0.0", "0.99.99", 1],
  ["20.19.0", "20.19", 1],
  ["0.2.0", "0.2.0", 0],
  ["anthropic.claude-code-2.1.10-linux-x64", "anthropic.claude-code-2.1.9-linux-x64", 1],
])("%s against %s is %i", (one, other, order) => {
  expect(Math.sign(compareVersions(one, other))).toBe(order)
  expect(Math.sign(compareVersions(other, one)) + order).toBe(0)
})
