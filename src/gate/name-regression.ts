import { type FaultKind, isMeasuredChange } from '../causes.ts'
import type { CaseResult } from '../run/result.ts'
import { formatCount } from '../text/format.ts'
import type { BaselineLookup } from './baseline-lookup.ts'

/** Servers size their window from the memory that is free, so it moves a little from boot to boot. */
const WINDOW_SLACK = 0.05

/** A window is a promise to every client, so to lose much of it counts whether or not a case needed it. */
export function findWindowLoss({ baseline, shrunkWindow }: BaselineLookup): string | undefined {
  const before = Number(baseline.server.window)
  if (shrunkWindow === undefined || !(shrunkWindow < before * (1 - WINDOW_SLACK))) return undefined
  return (
    `The server's context window shrank from ${formatCount(before)} to ${formatCount(shrunkWindow)} tokens, ` +
    'so longer conversations no longer fit. Check its window setting, and how much memory is left for the KV cache.'
  )
}

/** The fault behind a regression, where only the comparison with the baseline shows it. */
export function faultOfRegression(
  result: CaseResult,
  lookup: BaselineLookup,
): FaultKind | undefined {
  const reference = lookup.referenceOf(result)
  const before = typeof reference === 'string' ? undefined : reference.promptTokens
  const { outcome, cause, promptTokens, deviations, watch } = result
  const { shrunkWindow } = lookup
  // A case that sizes its prompt by the window has sent another prompt than before.
  const isResized = (before ?? 0) > (promptTokens ?? 0) * (1 + WINDOW_SLACK)
  const needsWindow =
    (before ?? 0) > (shrunkWindow ?? 0) ||
    (isResized && (outcome === 'skipped' || isMeasuredChange(result)))
  if (cause === 'context-overflow' || (shrunkWindow && needsWindow)) return 'smaller-window'
  if (cause || outcome === 'skipped') return undefined
  const deviation = deviations.find(lookup.isNewDefect)
  if (deviation) return `deviation ${deviation}`
  return watch && 'slowdown'
}
