import type { Place } from "../git/workspace.ts"
import { hiddenAs } from "../identity/blind.ts"
import type { PresenceParts } from "./parts.ts"

/** Where we are working, as far as others may know. */
export async function visiblePlace(
  { workspace, attention, presenceKeys }: Pick<PresenceParts, "presenceKeys" | "attention" | "workspace">,
  folder?: string,
): Promise<Place & { hidden: boolean }> {
  if (workspace.otherAccountAt(folder ?? workspace.folder)) return { hidden: true }
  const place = await workspace.place(folder)
  const { hidden } = attention.current
  const names = hidden.length > 0 && place.repo ? hiddenAs((await presenceKeys.own()).salt, place.repo) : []
  return names.some((name) => hidden.includes(name)) ? { hidden: true } : { ...place, hidden: false }
}
