import { serveStdio } from "../index.ts"

await serveStdio(process.argv[2])
