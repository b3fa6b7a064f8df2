/** A line for the human. The explanation of a `cause` follows the line. */
export type News = string | { line?: string; cause: Error }
