/** Node looks for the file again at an `import()` from another place, even once it is loaded. So each has this one. */
function once<Module>(load: () => Promise<Module>): () => Promise<Module> {
  let loading: Promise<Module> | undefined
  return () => {
    loading ??= load()
    return loading
  }
}

/** What a command loads only when it needs it. */
export const lazyParts = {
  secrets: once(() => import("./secrets/scan.ts")),
  proxyAgent: once(() => import("https-proxy-agent")),
}

/** A session lives for days, and an upgrade deletes these files under it, so it loads them all at its start. */
export function loadLazyParts(): Promise<unknown> {
  return Promise.all(Object.values(lazyParts).map((load) => load()))
}
