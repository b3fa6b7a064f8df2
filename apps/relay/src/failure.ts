/** Safe to log. Drizzle's own message lists a query's parameters, so only the driver's cause is used. */
export function describeFailure(error: unknown): string {
  if (!(error instanceof Error)) return String(error)
  if ("code" in error && error.code === "QUERY_TIMEOUT") return "The database did not answer a query in time."
  if (error.cause) return describeFailure(error.cause)
  return error.message || ("code" in error ? String(error.code) : error.name)
}

export type ReportFailure = (error: unknown) => void
