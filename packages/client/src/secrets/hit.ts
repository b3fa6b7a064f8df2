/** A likely secret: where it starts in the text, and what kind it is. Never its value. */
export interface Hit {
  index: number
  what: string
}

/** A value that stands where a secret would, and may yet be a placeholder. */
export interface Candidate {
  index: number
  value: string
}
