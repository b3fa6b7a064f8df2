import { networkInterfaces } from "node:os"
import { resolve } from "node:path"
import { badInput, DEFAULT_SENDS_PER_MINUTE, parseOrigin } from "@crosstalk/protocol"
import envPaths from "env-paths"

export interface RelaySettings {
  host: string
  port: number
  /** The first is the origin in links. With none, it is made from the host and the port. */
  publicUrls: string[]
  databaseUrl?: string
  dataDir: string
  sendsPerMinute: number
}

export interface RelayFlags {
  host?: string
  port?: string
  publicUrl?: string
}

const EVERY_INTERFACE = ["0.0.0.0", "::"]
const LOOPBACK = ["127.0.0.1", "localhost", "::1"]

export function relaySettings(flags: RelayFlags, env: NodeJS.ProcessEnv = process.env): RelaySettings {
  const setting = (name: string, flag?: string): string | undefined => (flag ?? env[name])?.trim() || undefined
  const wholeNumber = (name: string, fallback: number, max: number, flag?: string): number => {
    const text = setting(name, flag) ?? String(fallback)
    if (/^\d+$/.test(text) && Number(text) <= max) return Number(text)
    throw badInput(`${name} must be a whole number from 0 to ${max}, not "${text}".`)
  }
  return {
    host: setting("CROSSTALK_HOST", flags.host) ?? "127.0.0.1",
    port: wholeNumber("CROSSTALK_PORT", 7117, 65_535, flags.port),
    publicUrls: (setting("CROSSTALK_PUBLIC_URL", flags.publicUrl)?.split(",") ?? [])
      .filter((url) => url.trim())
      .map((url) => parseOrigin(url, "CROSSTALK_PUBLIC_URL")),
    databaseUrl: setting("DATABASE_URL"),
    dataDir: resolve(setting("CROSSTALK_DATA_DIR") ?? envPaths("crosstalk-relay", { suffix: "" }).data),
    sendsPerMinute: wholeNumber("CROSSTALK_SENDS_PER_MINUTE", DEFAULT_SENDS_PER_MINUTE, 1e9),
  }
}

/** The origins that a login may name, the public one first: those configured, then the addresses listened on. */
export function allowedOrigins({ host, publicUrls }: RelaySettings, port: number): [string, ...string[]] {
  const hosts = EVERY_INTERFACE.includes(host) ? [...networkAddresses(), ...LOOPBACK] : [host, ...LOOPBACK]
  const listening = hosts.map((name) => new URL(`http://${name.includes(":") ? `[${name}]` : name}:${port}`).origin)
  return [...publicUrls, ...listening] as [string, ...string[]]
}

function networkAddresses(): string[] {
  return Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .filter(({ internal, family }) => !internal && family === "IPv4")
    .map(({ address }) => address)
}
