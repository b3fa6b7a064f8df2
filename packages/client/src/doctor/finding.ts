/** What the check of one part found. `unproved` is no failure: there was nothing to check it with. */
export type Finding = { status: "ok" | "unproved"; detail: string } | { status: "failed"; detail: string; fix: string }

export const ok = (detail: string): Finding => ({ status: "ok", detail })
export const unproved = (detail: string): Finding => ({ status: "unproved", detail })
export const failed = (detail: string, fix: string): Finding => ({ status: "failed", detail, fix })
