import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { expect, onTestFinished, test, vi } from "vitest"
import type { Person } from "../support/person.ts"
import { write } from "../support/project.ts"
import { onEachDatabase } from "../support/relay.ts"
import { git, repository, scratchFolder } from "../support/scratch.ts"

/** As a new command would find it. */
const placeOf = (person: Person, folder: string) => person.again(folder).account.workspace.place()

async function withoutGit<Value>(work: () => Promise<Value>): Promise<Value> {
  vi.stubEnv("PATH", "")
  return work().finally(vi.unstubAllEnvs)
}

onEachDatabase(
  (newRelay) => {
    test("a command needs git again only once the branch or a setting has changed", async () => {
      const { paul } = await (await newRelay()).paired("paul", "marie")
      const folder = repository("api", "https://paul:hunter2@example.com/acme/api.git")
      expect(await withoutGit(() => placeOf(paul, folder))).toEqual({})
      const place = await placeOf(paul, folder)
      expect(place.repo).toBe("example.com/acme/api")
      expect(await withoutGit(() => placeOf(paul, folder))).toEqual(place)
      const kept = join(paul.home, "git-answers")
      expect(
        readdirSync(kept)
          .map((name) => readFileSync(join(kept, name), "utf8"))
          .join(),
      ).not.toContain("hunter2")

      for (const name of readdirSync(kept)) {
        rmSync(join(kept, name))
        mkdirSync(join(kept, name))
      }
      expect(await placeOf(paul, folder)).toEqual(place)
      rmSync(kept, { recursive: true })
      await placeOf(paul, folder)

      git(folder, "checkout", "-b", "fix")
      expect(await placeOf(paul, folder)).toMatchObject({ branch: "fix" })
      git(folder, "remote", "set-url", "origin", "mirror:shop")
      expect(await placeOf(paul, folder)).toMatchObject({ repo: "mirror/shop" })

      const home = scratchFolder("home")
      write(home, { ".gitconfig": '[url "https://example.com/acme/"]\ninsteadOf = mirror:\n' })
      vi.stubEnv("HOME", home)
      onTestFinished(() => void vi.unstubAllEnvs())
      expect(await placeOf(paul, folder)).toMatchObject({ repo: "example.com/acme/shop" })
    })

    test("a disowned address is not claimed again from an earlier answer", async () => {
      const { paul, marie } = await (await newRelay()).paired("paul", "marie")
      const [folder, settings] = [repository("api", "git@example.com:acme/api.git"), scratchFolder("settings")]
      write(settings, { work: "[user]\nemail = old@example.com\n" })
      git(folder, "config", "include.path", join(settings, "work"))
      await paul.again(folder).account.refresh()

      write(settings, { work: "[user]\nemail = new@example.com\n" })
      await paul.again().account.peers.disownEmail("old@example.com")
      await paul.again(folder).account.refresh()

      expect(await marie.again().send("new@example.com", "hello")).toMatchObject({ to: "paul" })
      await expect(marie.again().send("old@example.com", "hello")).rejects.toThrow()
    })
  },
  ["embedded"],
)
