/** For the human, where a host shows a hook's message. */
export function newsLines(news: string[]): string | undefined {
  return news.map((line) => `crosstalk: ${line}`).join("\n") || undefined
}
