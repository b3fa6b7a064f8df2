export function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? undefined) || ""
}
