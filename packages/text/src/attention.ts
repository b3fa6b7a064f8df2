import type { AttentionView } from "@crosstalk/client"

export function showAttention({
  muted,
  focusUntil,
  quiet,
  hiddenRepositories,
  trusted,
  noticesPerHour,
  exchanges,
  notices,
}: AttentionView): string {
  const until = (time: Date | null): string =>
    time ? ` until ${time.toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" })}` : ""
  const rows = {
    Muted: muted.map(({ who, until: time }) => who + until(time)).join(", ") || "nobody",
    Focus: focusUntil ? `on${until(focusUntil)}` : "off",
    "Quiet hours": quiet ? `${quiet.from}-${quiet.to} (${quiet.timeZone})` : "off",
    "Hidden repositories": hiddenRepositories,
    "Trusted on this machine": trusted.map(({ who, act }) => (act ? `${who} (--act)` : who)).join(", ") || "nobody",
    "Notices an hour": noticesPerHour ?? "no limit",
    "From one sender between prompts": exchanges ?? "no limit",
    "Notices here, last hour / day":
      notices.map(({ handle, lastHour, lastDay }) => `${handle} ${lastHour} / ${lastDay}`).join(", ") || "none",
  }
  const lines = Object.entries(rows).map(([name, value]) => `${name.padEnd(33)}${value}`)
  return [...lines, ...(trusted.length === 0 ? [trustTip("room:NAME")] : [])].join("\n")
}

export function trustTip(who: string): string {
  return `To have a read-only stand-in answer questions while you work or are away: crosstalk trust ${who}`
}
