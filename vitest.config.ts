import { defineConfig } from "vitest/config"
import { noSkips } from "./test/support/no-skips.ts"

const patient = { testTimeout: 60_000, hookTimeout: 120_000, expect: { poll: { timeout: 15_000, interval: 20 } } }

/** These boot no database, and need no build. */
const UNIT = ["packages/*/test/**/*.test.ts", "test/project/layers.test.ts"]

const TEMPLATE = "test/support/template-setup.ts"

export default defineConfig({
  test: {
    // Tests often wait for a database or another process.
    maxWorkers: 4,
    ...(process.env.CI && { reporters: ["default", noSkips] }),
    projects: [
      { test: { ...patient, name: "unit", setupFiles: "test/support/empty-environment.ts", include: UNIT } },
      {
        test: {
          ...patient,
          name: "product",
          // A worker goes on to the next file, since loading the code and compiling PGlite anew takes seconds.
          isolate: false,
          unstubEnvs: true,
          restoreMocks: true,
          globalSetup: [TEMPLATE, "test/support/global-setup.ts"],
          setupFiles: "test/support/empty-environment.ts",
          include: ["test/**/*.test.ts"],
          exclude: ["**/node_modules/**", "test/hosts/**", "test/image/**", ...UNIT],
        },
      },
      {
        test: {
          ...patient,
          name: "image",
          globalSetup: [TEMPLATE, "test/support/global-setup.ts"],
          setupFiles: "test/support/empty-environment.ts",
          include: ["test/image/*.test.ts"],
        },
      },
      {
        test: {
          ...patient,
          name: "hosts",
          globalSetup: TEMPLATE,
          setupFiles: "test/support/empty-environment.ts",
          include: ["test/hosts/*.test.ts"],
        },
      },
    ],
  },
})
