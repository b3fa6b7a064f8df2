import manifest from "../../../../package.json" with { type: "json" }

export const PACKAGE_NAME: string = manifest.name
export const VERSION: string = manifest.version
