import { createPublicKey, randomBytes, sign as signBytes } from "node:crypto"
import fc from "fast-check"
import { CompactSign, compactVerify } from "jose"
import { expect, test } from "vitest"
import * as z from "zod"
import { keysFromSeed, sign, verify } from "../src/index.ts"

const [signer, other] = [0, 1].map(() => keysFromSeed("Ed25519", randomBytes(32)))
const header = { alg: "Ed25519", typ: "crosstalk-message", kid: signer.publicKey }
const Payload = z.object({ text: z.string() })
const part = (value: unknown) => Buffer.from(JSON.stringify(value)).toString("base64url")
const signed = (input: string, { privateKey } = signer) =>
  `${input}.${signBytes(null, Buffer.from(input), privateKey).toString("base64url")}`

test("a signature is the one that jose makes, and each verifies the other's", async () => {
  const agree = async (text: string) => {
    const bytes = Buffer.from(JSON.stringify({ text }))
    const joses = await new CompactSign(bytes).setProtectedHeader(header).sign(signer.privateKey)
    const ours = await sign("message", { text }, signer)
    expect(ours).toBe(joses)
    await compactVerify(ours, createPublicKey(signer.privateKey))
    expect(await verify("message", Payload, joses)).toEqual({ signer: signer.publicKey, payload: { text } })
  }
  await fc.assert(fc.asyncProperty(fc.string({ unit: "binary" }), agree), { seed: 1 })
})

const body = part({ text: "hello" })
const good = signed(`${part(header)}.${body}`)

test.each([
  ["another key", signed(`${part(header)}.${body}`, other)],
  ["another payload", good.replace(body, part({ text: "hullo" }))],
  ["another purpose", signed(`${part({ ...header, typ: "crosstalk-login" })}.${body}`)],
  ["another algorithm", signed(`${part({ ...header, alg: "EdDSA" })}.${body}`)],
  ["no algorithm", `${part({ ...header, alg: "none" })}.${body}.`],
  ["a critical extension", signed(`${part({ ...header, crit: ["b64"], b64: false })}.${body}`)],
  ["a key that is too short", signed(`${part({ ...header, kid: "AAAA" })}.${body}`)],
  ["a payload of another shape", signed(`${part(header)}.${part([])}`)],
  ["a space in its payload", signed(`${part(header)}.${body} `)],
  ["a space in its signature", `${good} `],
  ["a short signature", good.slice(0, -4)],
  ["a fourth part", signed(good)],
  ["no parts", ""],
])("a JWS with %s is refused", async (_, jws) => {
  await verify("message", Payload, good)
  await expect(verify("message", Payload, jws)).rejects.toMatchObject({ refusal: { code: "bad_signature" } })
})
