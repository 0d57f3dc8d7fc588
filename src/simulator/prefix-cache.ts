import { type Segment, tokensOf } from './prompt.ts'

/** Past this many characters, the salts that were used longest ago are dropped. */
const CAPACITY = 48_000_000
/** How many branches are searched for a match that ends inside a message. */
const RECENT_BRANCHES = 64

/** A tree of prompts, with one message on each edge. */
type Branches = Map<string, Branches>

export interface PrefixCache {
  /** Stores a prompt and tells how many of its tokens were already there, in whole blocks. */
  use(segments: readonly Segment[], salt: string): number
}

export function createPrefixCache(blockSize: number): PrefixCache {
  const trees = new Map<string, { root: Branches; characters: number }>()
  let stored = 0

  function evict(): void {
    for (const [salt, { characters }] of trees) {
      if (stored <= CAPACITY) return
      trees.delete(salt)
      stored -= characters
    }
  }

  return {
    use(segments, salt) {
      evict()
      const tree = trees.get(salt) ?? { root: new Map(), characters: 0 }
      trees.delete(salt)
      trees.set(salt, tree)

      let hit = 0
      let branches: Branches = tree.root
      for (const segment of segments) {
        let next = branches.get(segment.text)
        if (next) {
          hit += segment.tokens
        } else {
          hit += partialHit(branches, segment)
          next = new Map()
          branches.set(segment.text, next)
          // A node costs memory too, whatever its text.
          tree.characters += segment.text.length + 200
          stored += segment.text.length + 200
        }
        branches = next
      }
      // An engine always computes at least the last token.
      return Math.floor(Math.max(0, Math.min(hit, tokensOf(segments) - 1)) / blockSize) * blockSize
    },
  }
}

function partialHit(branches: Branches, { text, tokens }: Segment): number {
  let longest = 0
  for (const other of [...branches.keys()].slice(-RECENT_BRANCHES)) {
    let length = 0
    while (length < text.length && text.charCodeAt(length) === other.charCodeAt(length)) length++
    longest = Math.max(longest, length)
  }
  return Math.floor((tokens * longest) / Math.max(1, text.length))
}
