import type { Reporter, TestModule } from "vitest/node"

/** On a developer's machine a test may skip for want of a program. In CI, this fails the run. */
export const noSkips: Reporter = {
  onTestRunEnd(modules: readonly TestModule[]) {
    for (const { children, relativeModuleId } of modules) {
      for (const { fullName } of children.allTests("skipped")) {
        console.error(`No test may skip in CI: ${relativeModuleId} > ${fullName}`)
        process.exitCode = 1
      }
    }
  },
}
