const loaders: (() => Promise<unknown>)[] = []

/** Caches a dynamic import, since Node resolves the file again at each `import()`. */
export function lazy<Module>(load: () => Promise<Module>): () => Promise<Module> {
  let loading: Promise<Module> | undefined
  const loader = (): Promise<Module> => {
    loading ??= load()
    return loading
  }
  loaders.push(loader)
  return loader
}

/** A session lives for days, and an upgrade deletes these files under it, so it loads them all at its start. */
export function loadLazyParts(): Promise<unknown> {
  return Promise.all(loaders.map((load) => load()))
}
