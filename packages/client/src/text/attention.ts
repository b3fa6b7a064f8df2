import type { AttentionView } from "../attention/attention.ts"

export function showAttention({
  muted,
  focusUntil,
  quiet,
  hiddenRepositories,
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
    "Notices an hour": noticesPerHour ?? "no limit",
    "From one sender between prompts": exchanges ?? "no limit",
    "Notices here, last hour / day":
      notices.map(({ handle, lastHour, lastDay }) => `${handle} ${lastHour} / ${lastDay}`).join(", ") || "none",
  }
  return Object.entries(rows)
    .map(([name, value]) => `${name.padEnd(33)}${value}`)
    .join("\n")
}
