import { useLayoutEffect, useState } from "preact/hooks"
import type { Draft } from "../view.ts"
import { call } from "./api.ts"
import { link } from "./link.ts"

const TYPING_PAUSE_MS = 300

/** By thread. The server keeps them, and `unsaved` are those that it does not have yet. */
const drafts = new Map<string, Draft | undefined>()
const unsaved = new Set<string>()
const changes = new EventTarget()
let timer: number | undefined

export function keepDrafts(): void {
  const exchange = (): void => {
    save()
    call("drafts", {}).then(load, () => {})
  }
  link.on("welcome", exchange)
  // Another tab may have changed or sent a draft.
  addEventListener("focus", exchange)
  addEventListener("blur", save)
  addEventListener("beforeunload", (event) => {
    save()
    if (unsaved.size > 0 && link.status !== "live") event.preventDefault()
  })
}

export function draftOf(key: string): Draft {
  return drafts.get(key) ?? {}
}

/** With no fields, it discards the draft. */
export function writeDraft(key: string, fields?: Draft): void {
  const draft = fields && { ...draftOf(key), ...fields }
  drafts.set(key, draft)
  unsaved.add(key)
  changes.dispatchEvent(new Event("change"))
  clearTimeout(timer)
  timer = window.setTimeout(save, draft ? TYPING_PAUSE_MS : 0)
}

export function useDraft(key: string): Draft {
  const [, setSeen] = useState(drafts.get(key))
  useLayoutEffect(() => {
    const update = (): void => setSeen(drafts.get(key))
    changes.addEventListener("change", update)
    return () => changes.removeEventListener("change", update)
  }, [key])
  return draftOf(key)
}

function save(): void {
  for (const key of unsaved) {
    const draft = drafts.get(key)
    // One that fails stays unsaved, and goes with the next.
    call("saveDraft", { key, draft }).then(
      () => drafts.get(key) === draft && unsaved.delete(key),
      () => {},
    )
  }
}

function load(stored: Record<string, Draft>): void {
  for (const key of [...drafts.keys(), ...Object.keys(stored)]) if (!unsaved.has(key)) drafts.set(key, stored[key])
  changes.dispatchEvent(new Event("change"))
}
