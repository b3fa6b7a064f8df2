import { useLayoutEffect, useState } from "preact/hooks"
import type { Calls } from "../server/calls.ts"
import type { Json } from "../view.ts"
import { link } from "./link.ts"

export type Params<Name extends keyof Calls> = Parameters<Calls[Name]>[0]
export type Result<Name extends keyof Calls> = Json<Awaited<ReturnType<Calls[Name]>>>
export type State = Result<"summary">

/** A tab keeps its account, or after a restart with other accounts its draft could go out under another name. */
let account = new URLSearchParams(location.search).get("account") ?? undefined

export function currentAccount(): string {
  account ??= link.accounts[0]
  return account ?? ""
}

export function call<Name extends keyof Calls>(name: Name, params: Params<Name>): Promise<Result<Name>> {
  return link.request({ account: currentAccount(), name, params }) as Promise<Result<Name>>
}

/**
 * The result of a call, which is made again at each change that the server pushes. A result stays until the next one
 * comes, for as long as `subject` is the same.
 */
export function useLive<Name extends keyof Calls>(
  name: Name,
  params: Params<Name> | undefined,
  subject = "",
): { data?: Result<Name>; failure?: string } {
  const [seen, setSeen] = useState<{ subject: string; data?: Result<Name>; failure?: string }>()
  useLayoutEffect(() => {
    if (!params) return
    let [wanted, asking, due] = [true, false, false]
    const ask = async (): Promise<void> => {
      due = true
      while (due && wanted && !asking && link.status === "live") {
        ;[asking, due] = [true, false]
        const outcome = await call(name, params).then(
          (data) => ({ data, failure: undefined }),
          ({ message }: Error) => ({ failure: message }),
        )
        if (wanted) setSeen((last) => ({ ...(last?.subject === subject && last), subject, ...outcome }))
        asking = false
      }
    }
    ask()
    const stops = [link.on("changed", ask), link.on("status", ask)]
    return () => {
      wanted = false
      for (const stop of stops) stop()
    }
  }, [name, JSON.stringify(params), subject])
  return seen?.subject === subject ? seen : {}
}
