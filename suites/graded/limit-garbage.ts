import { getHeapStatistics, setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

const MAX_GARBAGE_BYTES = 64 * 1024 * 1024

let collect: (() => void) | undefined
let lowest = Number.POSITIVE_INFINITY

/**
 * Each prompt leaves several copies of itself behind, and on a large machine V8 lets hundreds of
 * megabytes of them pile up. That memory often belongs to the server under test.
 */
export function limitGarbage(): void {
  const used = bytesInUse()
  lowest = Math.min(lowest, used)
  // With many prompts in flight the live heap is large, and collecting often would gain nothing.
  if (used - lowest < Math.max(MAX_GARBAGE_BYTES, lowest / 2)) return
  if (!collect) {
    setFlagsFromString('--expose-gc')
    collect = runInNewContext('gc') as () => void
  }
  collect()
  lowest = bytesInUse()
}

function bytesInUse(): number {
  const { used_heap_size, external_memory } = getHeapStatistics()
  return used_heap_size + external_memory
}
