/** Runs `work` one at a time. Every caller gets a run that starts after their call, shared with others who wait. */
export function coalesce<Result>(work: () => Promise<Result>): () => Promise<Result> {
  let running: Promise<unknown> = Promise.resolve()
  let next: Promise<Result> | undefined
  return () => {
    next ??= running.then(() => {
      next = undefined
      return work()
    })
    // The caller gets the failure through `next`.
    running = next.catch(() => {})
    return next
  }
}
