import { UsageError } from '../errors.ts'
import { SUITE_NAME } from '../settings/setting.ts'
import { defaultSuite } from '../settings/suite-registry.ts'

export interface CaseIdentity {
  suite: string
  scenario: string
  pressure: number | null
  trial: number
}

/** What a scenario id may hold, so that a case id stays one word that a shell leaves alone. */
export const SCENARIO_ID = /^[\p{L}\p{N}_][\p{L}\p{N}_.:+=/-]*$/u

export function formatCaseId({ suite, scenario, pressure, trial }: CaseIdentity): string {
  return `${suite}/${scenario}${pressure === null ? '' : `@${pressure}`}#${trial}`
}

const CASE_ID = new RegExp(
  `^(?:(${SUITE_NAME})/)?([^@#]+)(?:@(\\d*\\.?\\d+)(%)?)?(?:#([1-9]\\d*))?$`,
)

/** Reads an id. The suite may be left out for the default one, and the trial for the first. */
export function parseCaseId(id: string): CaseIdentity {
  const match = CASE_ID.exec(id)
  const [, suite = defaultSuite(), scenario, level, percent, trial = '1'] = match ?? []
  const pressure = level ? Number((Number(level) / (percent ? 100 : 1)).toFixed(4)) : null
  if (!scenario || (pressure ?? 0) > 1) {
    throw new UsageError(`${id} is not a case id. One looks like ${defaultSuite()}/TC-01@0.35#1.`)
  }
  return { suite, scenario, pressure, trial: Number(trial) }
}

/** One spelling for the ways in which people type a scenario's id: `tc-1` is `TC-01`. */
export function looseId(id: string): string {
  return id.toLowerCase().replace(/^tc[-_\u2010-\u2015]?0*(\d+)$/, 'tc-$1')
}

/** A case's id without its trial, which names all of its trials together. */
export function untrialledId(id: string): string {
  return id.replace(/#\d+$/, '')
}
