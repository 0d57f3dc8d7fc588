import type { Traffic } from '../client/traffic.ts'
import type { JournalEntry } from './journal.ts'

/** Each call journals what was sent since the last, so that resumes and shards simply add up. */
export function createSpentJournal(
  traffic: Traffic,
  write: (entry: JournalEntry) => void,
): () => void {
  let before = { requests: 0, uncachedTokens: 0, generatedTokens: 0 }
  return () => {
    const now = traffic.spent()
    const spent = {
      requests: now.requests - before.requests,
      uncachedTokens: now.uncachedTokens - before.uncachedTokens,
      generatedTokens: now.generatedTokens - before.generatedTokens,
    }
    before = now
    write({ type: 'spent', spent })
  }
}
