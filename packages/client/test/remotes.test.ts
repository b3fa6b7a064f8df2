import { expect, test } from "vitest"
import { normaliseRemote } from "../src/presence/workspace.ts"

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
