const RUN_LENGTH = 32
/** In a shorter list there is nothing to gain from remembering. */
const MIN_ITEMS = 128

/** The runs that each encoded list was joined from. */
const runsOf = new WeakMap<object, readonly unknown[][]>()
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
  function runAt(start: number, items: readonly Item[]): unknown[] {
    const first = items[start] as Item
    const found = known.get(first)
    if (found && holdsAt(start, items, found.run)) return found.encoded
    const run = items.slice(start, start + RUN_LENGTH)
    const encoded = run.map(encode)
    if (run.length === RUN_LENGTH && run.every(isFixed)) known.set(first, { run, encoded })
    return encoded
  }
  return (items) => {
    const runs: unknown[][] = []
    for (let start = 0; start < items.length; start += RUN_LENGTH) runs.push(runAt(start, items))
    const list = ([] as unknown[]).concat(...runs)
    if (items.length >= MIN_ITEMS) runsOf.set(list, runs)
    return list
  }
}

function holdsAt<Item>(start: number, items: readonly Item[], run: readonly Item[]): boolean {
  for (let at = 0; at < run.length; at++) if (run[at] !== items[start + at]) return false
  return true
}

/** A request body as JSON bytes. */
export function serializeBody(fields: { messages?: unknown }): Buffer {
  const runs = runsOf.get(Object(fields.messages))
  if (!runs) return Buffer.from(JSON.stringify(fields))
  const [first = Buffer.alloc(0), ...others] = runs.map(serializeRun)
  const rest = JSON.stringify({ ...fields, messages: undefined }).slice(1)
  const end = Buffer.from(rest === '}' ? ']}' : `],${rest}`)
  return Buffer.concat([Buffer.from('{"messages":['), first.subarray(1), ...others, end])
}

function serializeRun(run: unknown[]): Buffer {
  let bytes = bytesOf.get(run)
  if (!bytes) {
    bytes = Buffer.from(`,${JSON.stringify(run).slice(1, -1)}`)
    bytesOf.set(run, bytes)
  }
  return bytes
}
