import type { TestContext } from 'vitest'
import { turnsOf } from '../../reporters/page/turns.ts'
import { PlainError } from '../errors.ts'
import { isExcused, type Standing } from '../gate/standing.ts'
import { isPrivate, publishedResult, withoutQuotes } from '../run/published.ts'
import { rerunOfResult } from '../run/rerun-command.ts'
import { type CaseResult, isFailure } from '../run/result.ts'
import { EXCUSES } from '../run/sections/gate.ts'
import { readTranscript } from '../run/stored-run.ts'
import type { Target } from '../settings/target.ts'
import { oneLine, printable } from '../text/printable.ts'
import { CASE_ERRORS } from './unrecorded-failures.ts'

const MAX_TURNS_SHOWN = 100

/** Ends a Vitest test the way its case ended. Vitest has no partial or error state of its own. */
export async function presentResult(
  whole: CaseResult,
  standing: Standing,
  target: Target,
  { task, skip, annotate }: TestContext,
): Promise<void> {
  const result = publishedResult(whole)
  const { outcome, cause, message } = result
  task.meta.toolEval = result
  const failed = isFailure(result, target.settings.strict)
  const what = `${cause ?? outcome}: ${message}`
  const fail = (name: string, text: string): never => {
    throw new PlainError(name, printable(`${text}\nRerun: ${rerunOfResult(target, result)}`))
  }

  if (standing.state === 'regressed') {
    fail(
      CASE_ERRORS.regression,
      `${withoutQuotes(standing.evidence, [whole])}${message ? `\n${what}` : ''}`,
    )
  }
  if (outcome === 'skipped') skip(oneLine(message))
  if (outcome === 'error') fail(CASE_ERRORS.error, what)
  if (failed && isExcused(standing)) {
    skip(oneLine(`${EXCUSES[standing.state]}: ${what}`))
  }
  if (failed) fail(CASE_ERRORS.failure, what)
  if (outcome === 'partial') await annotate(`partial: ${printable(message)}`, 'warning')
}

/** Gives Vitest's UI the conversation, an annotation for each turn. */
export async function showConversation(
  folder: string,
  result: CaseResult,
  { annotate }: TestContext,
): Promise<void> {
  const transcript = isPrivate(result) ? undefined : readTranscript(folder, result)
  for (const { role, text } of transcript ? turnsOf(transcript).slice(-MAX_TURNS_SHOWN) : []) {
    await annotate(printable(text), role)
  }
}
