import type { Progress } from '../../reporters/terminal/progress.ts'
import { followJournal } from '../run/journal.ts'
import type { Target } from '../settings/target.ts'

const POLL_MS = 100

/**
 * Feeds the progress display from a run's journal, until the function that it returns is called.
 * Vitest's own events would not do: it can hold a result back until the next test ends.
 */
export function followProgress(target: Target, folder: string, progress: Progress): () => void {
  const readNew = followJournal(folder)
  let ranNothing = false

  function poll(): void {
    for (const entry of readNew()) {
      if (entry.type === 'start')
        progress.start(target.name, entry.planned.length, target.settings.simulator)
      if (entry.type === 'setup-failure') ranNothing = true
      if (entry.type === 'case' && !ranNothing) progress.caseEnded(target.name, entry.result)
      if (entry.type === 'note') progress.note(target.name, entry.text)
    }
  }

  const timer = setInterval(poll, POLL_MS).unref()
  return () => {
    clearInterval(timer)
    poll()
  }
}
