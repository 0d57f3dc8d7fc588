import { tryParseJson } from '../json.ts'

const NON_FINITE = /("logprob"\s*:\s*)(NaN|-?Infinity)/g

/** Python writes NaN and the infinities bare. That is not JSON, but a logprob of NaN is evidence. */
export function parseWireJson(text: string): { json: unknown; strict: boolean } {
  const json = tryParseJson(text)
  if (json !== undefined) return { json, strict: true }
  const quoted = text.replace(NON_FINITE, '$1"$2"')
  if (tryParseJson(quoted) === undefined) return { json, strict: true }
  const revive = (key: string, value: unknown): unknown =>
    key === 'logprob' && typeof value === 'string' ? Number(value) : value
  return { json: JSON.parse(quoted, revive), strict: false }
}
