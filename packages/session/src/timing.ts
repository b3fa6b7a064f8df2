export const TIMING = {
  /** Between notices of mail that has not been read. */
  repeatNoticeMs: 60_000,
  /** How long a wake has to start a turn. */
  wakeMs: 30_000,
  /** How long to wait for the rest of a backlog, so that one notice covers it. */
  gatherMs: 1000,
  /** How long a busy host may be silent before it is asked for its state. */
  probeMs: 15_000,
  /** A host may move a longer tool call to the background. */
  foregroundMs: 110_000,
  /** The timeout for a request to the relay. */
  patienceMs: 6000,
  /** How long an outage lasts before the human is told. */
  outageMs: 300_000,
  /** The stand-in's timeout. It is less than an ask's usual wait, so that the asker hears of a failure too. */
  standInMs: 90_000,
  /** Between checks whether the home folder is due for pruning. */
  pruneMs: 600_000,
  /** The least time between two looks for overlaps. */
  overlapRestMs: 1000,
  /** Between checks of which account the session is on, while it cannot watch the home folder. */
  identityPollMs: 1000,
}

export type Timing = typeof TIMING
