/** Pinned at 1.5.0, which ships no types: 1.6 crashes Node 20. */
declare module "fs-native-extensions" {
  export function tryLock(descriptor: number): boolean
}
