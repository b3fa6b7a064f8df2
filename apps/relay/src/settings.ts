import { isIP } from "node:net"
import { networkInterfaces } from "node:os"
import { resolve } from "node:path"
import { badInput, DEFAULT_RETENTION_DAYS, DEFAULT_SENDS_PER_MINUTE, MIB, parseRelayUrl } from "@crosstalk/protocol"
import envPaths from "env-paths"

export interface RelaySettings {
  host: string
  port: number
  /** The first is the one in links. With none, it is made from the host and the port. */
  publicUrls: string[]
  databaseUrl?: string
  dataDir: string
  sendsPerMinute: number
  retentionDays: number
  /** Zero is no limit. */
  storedBytesPerPerson: number
  socketsPerPerson: number
  guestsPerAddress: number
  /** The proxies whose X-Forwarded-For header is trusted. */
  trustedProxies: string[]
  metricsToken?: string
}

export interface RelayFlags {
  host?: string
  port?: string
  publicUrl?: string
}

const MIN_TOKEN_CHARS = 16
/**
 * Matches a password with an unescaped / or ?. The driver would read the user as the host, and the start of the
 * password as the port.
 */
const PASSWORD_CUT_SHORT = /^\w+:\/\/[^/?@:[]*:(?!\d+\/[^@]*\?)[^/?@]*[/?].*@/
const EVERY_INTERFACE = ["0.0.0.0", "::"]
const LOOPBACK = ["127.0.0.1", "localhost", "::1"]

/** Reports every mistake together. */
export function relaySettings(flags: RelayFlags, env: NodeJS.ProcessEnv = process.env): RelaySettings {
  const mistakes: string[] = []
  const setting = (name: string, flag?: string): string | undefined => (flag ?? env[name])?.trim() || undefined
  const list = (name: string, flag?: string): string[] =>
    setting(name, flag)
      ?.split(",")
      .map((item) => item.trim())
      .filter(Boolean) ?? []
  const wholeNumber = (name: string, fallback: number, min: number, max: number, flag?: string): number => {
    const text = setting(name, flag) ?? String(fallback)
    if (!/^\d+$/.test(text) || Number(text) < min || Number(text) > max)
      mistakes.push(`${name} must be a whole number from ${min} to ${max}, not "${text}".`)
    return Number(text)
  }
  const relayUrl = (url: string): string[] => {
    try {
      return [parseRelayUrl(url, "CROSSTALK_PUBLIC_URL")]
    } catch (error) {
      mistakes.push((error as Error).message)
      return []
    }
  }

  const settings: RelaySettings = {
    host: setting("CROSSTALK_HOST", flags.host) ?? "127.0.0.1",
    port: wholeNumber("CROSSTALK_PORT", 7117, 0, 65_535, flags.port),
    publicUrls: list("CROSSTALK_PUBLIC_URL", flags.publicUrl).flatMap(relayUrl),
    databaseUrl: setting("DATABASE_URL"),
    dataDir: resolve(setting("CROSSTALK_DATA_DIR") ?? envPaths("crosstalk-relay", { suffix: "" }).data),
    sendsPerMinute: wholeNumber("CROSSTALK_SENDS_PER_MINUTE", DEFAULT_SENDS_PER_MINUTE, 0, 1e9),
    retentionDays: wholeNumber("CROSSTALK_RETENTION_DAYS", DEFAULT_RETENTION_DAYS, 1, 3650),
    storedBytesPerPerson: MIB * wholeNumber("CROSSTALK_STORED_MIB_PER_PERSON", 4096, 0, 1e9),
    socketsPerPerson: wholeNumber("CROSSTALK_SOCKETS_PER_PERSON", 256, 1, 1e6),
    guestsPerAddress: wholeNumber("CROSSTALK_GUESTS_PER_ADDRESS", 256, 1, 1e6),
    trustedProxies: list("CROSSTALK_TRUSTED_PROXIES"),
    metricsToken: setting("CROSSTALK_METRICS_TOKEN"),
  }
  // DATABASE_URL and the metrics token are secrets, so no error quotes them.
  if (settings.databaseUrl && !/^postgres(ql)?:\/\//.test(settings.databaseUrl))
    mistakes.push("DATABASE_URL must start with postgres://.")
  if (PASSWORD_CUT_SHORT.test(settings.databaseUrl ?? ""))
    mistakes.push("DATABASE_URL has a / or ? in its password. Write it as %2F or %3F, or set PGPASSWORD instead.")
  if ((settings.metricsToken?.length ?? MIN_TOKEN_CHARS) < MIN_TOKEN_CHARS)
    mistakes.push(`CROSSTALK_METRICS_TOKEN must have at least ${MIN_TOKEN_CHARS} characters.`)
  if (!isIP(settings.host) && !/^[\w.-]+$/.test(settings.host))
    mistakes.push(`CROSSTALK_HOST must be an address or a host name, with no scheme or port, not "${settings.host}".`)
  for (const range of settings.trustedProxies.filter((each) => !isRange(each))) {
    mistakes.push(`CROSSTALK_TRUSTED_PROXIES must list addresses or CIDR ranges such as 10.0.0.0/8, not "${range}".`)
  }
  if (mistakes.length > 0) throw badInput(mistakes.join("\n"))
  return settings
}

function isRange(text: string): boolean {
  const [, address = "", bits] = /^([^/]+)(?:\/(\d+))?$/.exec(text) ?? []
  const family = isIP(address)
  return family !== 0 && (bits === undefined || (Number(bits) >= 1 && Number(bits) <= (family === 4 ? 32 : 128)))
}

/** The URLs that a login may name, the public one first: those configured, then the addresses listened on. */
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
