import { expect, test } from "vitest"
import { normaliseRemote, repositoryKey } from "../src/git/workspace.ts"

test.each([
  "git@example.com:acme/api.git",
  "example.com:/acme/api",
  "ssh://git@example.com:2222/acme/api.git",
  "https://example.com/acme/api",
  "HTTPS://Example.com/Acme/API.git/",
  "https://user:p@ss@example.com/acme/api.git",
  "https://example.com/acme/api.git?token=secret",
])("%s is example.com/acme/api", (remote) => expect(normaliseRemote(remote)).toBe("example.com/acme/api"))

test.each(["/srv/git/api.git", "file:///srv/git/api/.git", "C:\\git\\api.git", "../api"])(
  "the local remote %s is api",
  (remote) => expect(normaliseRemote(remote)).toBe("api"),
)

test.each([
  ["git@work:team/api.git", "https://github.com/team/api"],
  ["ssh://git@ssh.github.com:443/team/api.git", "git@github.com:Team/API.git"],
  ["git@ssh.dev.azure.com:v3/org/shop/api", "https://org@dev.azure.com/org/shop/_git/api"],
  ["ssh://git@code.example.com:7999/shop/api.git", "https://code.example.com/scm/shop/api.git"],
])("%s and %s are one repository", (one, other) => {
  const key = (remote: string) => repositoryKey(normaliseRemote(remote))
  expect(key(one)).toBe(key(other))
  expect(key(one)).not.toBe(key("git@github.com:others/api.git"))
})
