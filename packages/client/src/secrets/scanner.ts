import { lazy } from "../base/lazy.ts"

export const loadScanner = lazy(() => import("./scan.ts"))
