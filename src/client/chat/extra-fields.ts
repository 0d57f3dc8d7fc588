import { isRecord, mergeDeep, valueAt } from '../../json.ts'

type Fields = Record<string, unknown>

/** Gemini's signature, and OpenRouter's reasoning blocks. */
const WANTED_BACK = ['extra_content', 'reasoning_details']
/** A stream sends these fields of a block in pieces. */
const TEXTS = ['text', 'summary']

/** Adds the fields of a message, or of one delta of it, that must go back in the next request. */
export function addExtraFields(
  sofar: Fields | undefined,
  delta: unknown,
  isStreamed: boolean,
): Fields | undefined {
  let extra = sofar
  for (const name of WANTED_BACK) {
    const [value, before] = [valueAt(delta, name), extra?.[name]]
    if (isRecord(value)) extra = mergeDeep(extra ?? {}, { [name]: value })
    if (!Array.isArray(value) || value.length === 0) continue
    const blocks = isStreamed ? value.reduce(addPiece, Array.isArray(before) ? before : []) : value
    extra = { ...extra, [name]: blocks }
  }
  return extra
}

/** A signature ends its block. */
function addPiece(blocks: unknown[], piece: unknown): unknown[] {
  const last = blocks.at(-1)
  if (!isRecord(last) || !isRecord(piece)) return [...blocks, piece]
  const continues =
    last.type === piece.type && last.index === piece.index && !last.signature && !last.data
  if (!continues) return [...blocks, piece]
  const given = Object.entries(piece).flatMap(([key, value]) =>
    value === null ? [] : [[key, TEXTS.includes(key) ? `${last[key] ?? ''}${value}` : value]],
  )
  return [...blocks.slice(0, -1), { ...last, ...Object.fromEntries(given) }]
}
