import { once } from "node:events"
import { dirname } from "node:path"
import { createInterface } from "node:readline"
import { findProgram } from "@crosstalk/client/platform"
import { type Browser, chromium } from "playwright-core"
import { Machine, type RunOptions } from "./machine.ts"
import { scratchFolder } from "./scratch.ts"

const find = (...names: string[]): string | undefined =>
  names.map((name) => findProgram(name, process.env.PATH ?? "")).find(Boolean)

export const CHROMIUM = find("chromium", "chromium-browser", "google-chrome")
export const FIREFOX = find("firefox-esr", "firefox")

/** A browser gets none of the developer's settings. */
const scratchEnv = (program: string) => ({ PATH: `${dirname(program)}:/usr/bin:/bin`, HOME: scratchFolder("browser") })

/** It can resolve no name but localhost, so it reaches nothing but loopback. */
export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: CHROMIUM,
    env: scratchEnv(CHROMIUM ?? ""),
    args: [
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
      ...["--disable-gpu", "--disable-quic", "--no-first-run"],
      ...["--disable-background-networking", "--disable-component-update", "--disable-sync"],
    ],
  })
}

/** Through WebDriver BiDi, with Puppeteer: Playwright drives only its own build of Firefox. It resolves no name either. */
export async function launchFirefox() {
  const { launch } = await import("puppeteer-core")
  const extraPrefsFirefox = { "network.dns.disabled": true }
  return launch({ browser: "firefox", executablePath: FIREFOX, env: scratchEnv(FIREFOX ?? ""), extraPrefsFirefox })
}

/** Runs the real command on this home. The caller stops it. */
export async function spawnInbox(home: string, flags = ["--no-open"], { env, cwd }: RunOptions = {}) {
  const child = new Machine().spawn(["inbox", ...flags], { env: { ...env, CROSSTALK_HOME: home }, cwd })
  const [url = ""]: string[] = await once(createInterface(child.stdout), "line")
  return { url, child }
}
