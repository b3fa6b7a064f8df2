/** Its rules are slow to start, so they wait for the first send. */
export const loadScanner = () => import("./scan.ts")
