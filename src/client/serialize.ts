const RUN_LENGTH = 32
/** In a shorter list there is nothing to gain from remembering. */
const MIN_RUNS = 4

/** A request's JSON. Long prompts that start alike share their first part, which is not copied. */
export interface Bytes {
  parts: readonly [Buffer] | readonly [Buffer, Buffer]
  length: number
  toString(): string
}

/** The runs that each encoded list was joined from, and how many lead up to its last fixed one. */
const runsOf = new WeakMap<object, { runs: unknown[][]; leading: number }>()
/** The JSON of a run's items, with a comma before each. */
const bytesOf = new WeakMap<object, Buffer>()

/**
 * Encodes a long list in runs, and remembers the result for a run of the very same objects, as
 * `serializeBody` then does its bytes. A sweep sends one megabyte of filler hundreds of times. Items
 * that `isFixed` accepts must never change, nor may the list that comes back.
 */
export function encodeInRuns<Item extends object>(
  encode: (item: Item) => unknown,
  isFixed: (item: Item) => unknown,
): (items: readonly Item[]) => readonly unknown[] {
  const known = new WeakMap<Item, { run: Item[]; encoded: unknown[] }>()
  function fixedAt(start: number, items: readonly Item[]): unknown[] | undefined {
    const first = items[start] as Item
    const found = known.get(first)
    if (found && holdsAt(start, items, found.run)) return found.encoded
    const run = items.slice(start, start + RUN_LENGTH)
    if (run.length < RUN_LENGTH || !run.every(isFixed)) return undefined
    const encoded = run.map(encode)
    known.set(first, { run, encoded })
    return encoded
  }
  return (items) => {
    const runs: unknown[][] = []
    let leading = 0
    for (let start = 0; start < items.length; start += RUN_LENGTH) {
      const fixed = fixedAt(start, items)
      runs.push(fixed ?? items.slice(start, start + RUN_LENGTH).map(encode))
      if (fixed) leading = runs.length
    }
    const list = ([] as unknown[]).concat(...runs)
    if (leading >= MIN_RUNS) runsOf.set(list, { runs, leading })
    return list
  }
}

function holdsAt<Item>(start: number, items: readonly Item[], run: readonly Item[]): boolean {
  for (let at = 0; at < run.length; at++) if (run[at] !== items[start + at]) return false
  return true
}

export function serializeBody(fields: { messages?: unknown }): Bytes {
  const { runs, leading } = runsOf.get(Object(fields.messages)) ?? {}
  if (!runs) return bytesIn([Buffer.from(JSON.stringify(fields))])
  const pieces = runs.map(serializeRun)
  const rest = JSON.stringify({ ...fields, messages: undefined }).slice(1)
  const end = Buffer.from(rest === '}' ? ']}' : `],${rest}`)
  return bytesIn([
    startOf(pieces.slice(0, leading)),
    Buffer.concat([...pieces.slice(leading), end]),
  ])
}

function bytesIn(parts: Bytes['parts']): Bytes {
  const length = parts[0].length + (parts[1]?.length ?? 0)
  return { parts, length, toString: () => parts.join('') }
}

let lastStart: { pieces: Buffer[]; bytes: Buffer } | undefined

function startOf(pieces: Buffer[]): Buffer {
  const isAsBefore = (piece: Buffer, at: number): boolean =>
    piece === pieces[at] || piece.equals(pieces[at] as Buffer)
  if (lastStart?.pieces.length !== pieces.length || !lastStart.pieces.every(isAsBefore)) {
    const [first = Buffer.alloc(0), ...others] = pieces
    const bytes = Buffer.concat([Buffer.from('{"messages":['), first.subarray(1), ...others])
    lastStart = { pieces, bytes }
  }
  return lastStart.bytes
}

function serializeRun(run: unknown[]): Buffer {
  let bytes = bytesOf.get(run)
  if (!bytes) {
    bytes = Buffer.from(`,${JSON.stringify(run).slice(1, -1)}`)
    bytesOf.set(run, bytes)
  }
  return bytes
}
