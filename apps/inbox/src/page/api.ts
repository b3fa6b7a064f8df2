import type { AccountPage } from "../account-page.ts"
import type { Calls } from "../server/calls.ts"
import type { Json, Snapshot } from "../view.ts"

export type State = Json<Snapshot>
export type Params<Name extends keyof Calls> = Parameters<Calls[Name]>[0]

/** `locked`: our token is not this server's. `stopped`: there is no server. */
export class Cut extends Error {
  readonly why: "locked" | "stopped"

  constructor(why: Cut["why"]) {
    super("The inbox is not running. Start it again with `crosstalk inbox`.")
    this.why = why
  }
}

/** Session storage belongs to one port. A cookie would go to every server on this machine. */
const TOKEN = "token"

/** Exchanges the secret in the URL for a token, and removes the secret from the address bar. */
export async function enter(): Promise<void> {
  const offered = location.hash.slice(1)
  if (!offered) return
  history.replaceState(null, "", "/")
  const response = await request("/enter", { method: "POST", headers: { authorization: `Bearer ${offered}` } })
  sessionStorage.setItem(TOKEN, (await response.json()).token)
}

export async function call<Name extends keyof Calls>(
  name: Name,
  params: Params<Name>,
): Promise<Awaited<ReturnType<Calls[Name]>>> {
  const headers = { "content-type": "application/json" }
  return (await request(`/api/${name}`, { method: "POST", headers, body: JSON.stringify(params) })).json()
}

export async function accountPages(): Promise<AccountPage[]> {
  return (await request("/api/accounts", { headers: {} })).json()
}

/** Every account's page takes the same token. */
export function switchTo(origin: string): void {
  location.replace(`${origin}/#${sessionStorage.getItem(TOKEN)}`)
}

/** Undefined if nothing has changed since `etag`. */
export async function snapshot(etag: string): Promise<{ state: State; etag: string } | undefined> {
  const response = await request("/api/snapshot", { headers: { "if-none-match": etag } })
  return response.ok ? { state: await response.json(), etag: response.headers.get("etag") ?? "" } : undefined
}

async function request(path: string, init: RequestInit & { headers: Record<string, string> }): Promise<Response> {
  const headers = { authorization: `Bearer ${sessionStorage.getItem(TOKEN)}`, ...init.headers }
  // Under `no-referrer`, some browsers send `Origin: null`.
  const response = await fetch(path, { ...init, headers, referrerPolicy: "same-origin" }).catch(() => {
    throw new Cut("stopped")
  })
  if (response.status === 401) throw new Cut("locked")
  if (response.status >= 400) throw new Error((await response.json()).message)
  return response
}
