import { differences, settingDifferences } from '../run/differences.ts'
import type { RunRecord } from '../run/record.ts'
import type { Change } from '../run/sections/gate.ts'
import { formatCount, plural } from '../text/format.ts'
import type { BaselineLookup } from './baseline-lookup.ts'
import { keptServer, keptSettings } from './conditions.ts'

const SHORT_PROMPTS_PER_WINDOW = 16
const MANY_CASES = 20

/** How what served a run differs from what served its baseline. None of it decides the verdict. */
export function whatChanged(record: RunRecord, lookup: BaselineLookup): Change[] {
  const { server, labels, settings } = lookup.baseline
  // The pin is the baseline's own doing, and a launch command is shown with the server.
  const isShown = (key: string): boolean =>
    key !== 'launch' &&
    (key !== 'contextSize' || record.settings.contextSize !== lookup.baseline.pinnedContextSize)
  return [
    ...(record.server.engine === null ? [] : differences(server, keptServer(record))),
    ...differences(labels, record.settings.label ?? {}, (key) => `label ${key}`),
    ...settingDifferences(settings, keptSettings(record.settings), isShown),
    ...templateChange(record, lookup),
  ]
}

/** The same request counts other tokens only when the server renders or splits it another way. */
function templateChange({ cases, cache, server }: RunRecord, lookup: BaselineLookup): Change[] {
  const { baseline, referenceOf } = lookup
  // A cold request may carry a fresh nonce, and its count varies with that.
  if (cache.mode === 'cold' || baseline.settings.cache === 'cold') return []
  // Some cases size their prompts by the window, and a new template shows in short ones as well.
  const windows = [Number(baseline.server.window), server.reportedContextSize ?? Number.NaN]
  const longest = windows[0] !== windows[1] && Math.min(...windows) / SHORT_PROMPTS_PER_WINDOW
  const counts = cases.flatMap((result) => {
    const reference = referenceOf(result)
    const before = typeof reference === 'string' ? undefined : reference.promptTokens
    const { id, promptTokens: after, watch, pressure } = result
    if (longest && (before ?? 0) > longest) return []
    return before && after && before !== after && !watch ? { id, before, after, pressure } : []
  })
  // Filler is fitted anew to each server, so a bare request shows the change best.
  const example = counts.find(({ pressure }) => pressure === null) ?? counts[0]
  // A template renders every case, so one case alone has changed its own prompt.
  if (!example || (counts.length === 1 && cases.length > MANY_CASES)) return []
  const others = counts.length > 1 ? `, and ${plural(counts.length - 1, 'other case')} too` : ''
  return [
    {
      what: 'chat template',
      before: `${formatCount(example.before)} prompt tokens`,
      after: `${formatCount(example.after)} for the same request (${example.id}${others})`,
    },
  ]
}
