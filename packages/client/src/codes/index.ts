/** Apart from the client's main entry, since the PAKE is a large WebAssembly module. */
export type { Code } from "./code.ts"
export { linkThisDevice, offerDeviceLink } from "./link-device.ts"
export { offerPairing, pairByCode } from "./pair.ts"
