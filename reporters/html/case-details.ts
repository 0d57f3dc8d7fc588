import type { RunRecord } from '../../src/run/record.ts'
import { rerunOfResult } from '../../src/run/rerun-command.ts'
import type { CaseResult } from '../../src/run/result.ts'
import type { Transcript } from '../../src/run/transcript.ts'
import { formatCount, formatDuration, plural, shorten } from '../../src/text/format.ts'
import { baselineTurnsOf, type ShownTurn } from '../page/turns.ts'
import { html, type Markup } from './markup.ts'
import { htmlTurns, shortTurnsOf } from './transcript.ts'

export interface ListedCase {
  result: CaseResult
  /** The same case in the run that is set beside this one. */
  old?: CaseResult
  regressed: boolean
  known: boolean
}

export function hasChanged({ result, old }: ListedCase): boolean {
  return old !== undefined && old.outcome !== result.outcome
}

interface CaseExtras {
  anchor: string
  tags: string
  record: RunRecord
  transcript?: Transcript
  oldTranscript?: Transcript
}

export function caseDetails(entry: ListedCase, around: CaseExtras): Markup {
  const { result, old, regressed, known } = entry
  const turns = around.transcript && shortTurnsOf(around.transcript)
  const oldTurns = around.oldTranscript && shortTurnsOf(around.oldTranscript)
  const remarks = [
    result.cause,
    hasChanged(entry) && `was ${old?.outcome}`,
    regressed && 'regressed',
    known && 'known failure',
  ].filter(Boolean)
  const kept = oldTurns ? undefined : baselineTurnsOf(around.record, result)
  const before = old
    ? side('Old', old, oldTurns ?? kept, turns)
    : kept &&
      html`<div><div><h3>Old</h3><p class="note">What the model said, as the baseline keeps it.</p></div><div>${htmlTurns(kept, turns)}</div></div>`
  const body = before
    ? html`<div class="sides">${before}${side('New', result, turns, oldTurns ?? kept)}</div>`
    : side(undefined, result, turns)
  const rerun = result.outcome !== 'pass' && result.outcome !== 'skipped'
  return html`<details class="case" id="${around.anchor}" data-tags="${around.tags}"><summary>${badge(result)}
    <code>${result.id}</code> ${shorten(result.title, 160)} <small>${remarks.join(' · ')}</small></summary>
    <div>${body}${rerun && html`<pre class="command">${rerunOfResult(around.record, result)}</pre>`}</div></details>`
}

function badge({ outcome }: CaseResult): Markup {
  return html`<span class="badge ${outcome}">${outcome}</span>`
}

function side(
  name: string | undefined,
  result: CaseResult,
  turns?: ShownTurn[],
  other?: ShownTurn[],
): Markup {
  const { score, promptTokens, totals, durationMs, message, warnings, transcript } = result
  const facts = [
    score !== null && `score ${Number(score.toFixed(3))}`,
    promptTokens !== null && `first prompt ${formatCount(promptTokens)} tokens`,
    plural(totals.requests, 'request'),
    formatDuration(durationMs),
    !turns && transcript && `transcript in ${transcript}`,
  ].filter(Boolean)
  return html`<div><div>${name && html`<h3>${name} ${badge(result)}</h3>`}<p class="note">${facts.join(' · ')}</p>
    ${message && html`<p class="why">${shorten(message, turns ? 4000 : 500)}</p>`}
    ${warnings.slice(0, 3).map((warning) => html`<p class="note">Warning: ${shorten(warning, 300)}</p>`)}</div>
    <div>${turns ? htmlTurns(turns, other) : result.excerpt && html`<pre class="turn">${shorten(result.excerpt, 600)}</pre>`}</div></div>`
}
