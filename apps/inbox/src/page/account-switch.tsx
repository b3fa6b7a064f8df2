import { useEffect, useState } from "preact/hooks"
import type { AccountPage } from "../account-page.ts"
import { accountPages, switchTo } from "./api.ts"

/** Shown only to someone with several accounts. */
export function AccountSwitch() {
  const [pages, setPages] = useState<AccountPage[]>([])
  // If this fails, the next poll shows the error.
  useEffect(() => void accountPages().then(setPages, () => {}), [])
  if (pages.length < 2) return null
  return (
    <select
      class="accounts"
      aria-label="Account"
      value={location.origin}
      onChange={({ currentTarget }) => switchTo(currentTarget.value)}
    >
      {pages.map(({ name, origin }) => (
        <option key={origin} value={origin}>
          {name}
        </option>
      ))}
    </select>
  )
}
