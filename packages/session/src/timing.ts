export const TIMING = {
  /** Between notices of mail that has not been read. */
  repeatNoticeMs: 60_000,
  /** For a wake to turn into a turn. */
  wakeMs: 30_000,
  /** For the rest of a backlog, so that one notice covers it. */
  gatherMs: 1000,
  /** Of silence from a busy host, before it is asked whether it really is busy. */
  probeMs: 15_000,
  /** A host may move a longer tool call to the background. */
  foregroundMs: 110_000,
  /** For the relay to answer. */
  patienceMs: 6000,
  /** Of the relay being away, before the human is told. */
  outageMs: 300_000,
  /** For a stand-in to answer. It is less than an ask's usual wait, so that the asker hears of a failure too. */
  standInMs: 90_000,
  /** Between checks whether the home folder is due for pruning. */
  pruneMs: 600_000,
  /** Between looks for an identity, while there is none. */
  identityPollMs: 1000,
}

export type Timing = typeof TIMING
