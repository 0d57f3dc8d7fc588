import type { FailCause, FaultKind } from '../causes.ts'
import type { RawResponse } from '../client/raw-response.ts'
import type { InfraError } from '../errors.ts'
import type { SentRequest } from '../run/request-log.ts'
import type { Sign } from '../run/sign.ts'
import type { Built } from './build.ts'
import type { Feature } from './sample.ts'

/** One way in which a reply is not the right one. */
export interface Symptom {
  /** Symptoms of one kind count as the same failure while a request is shrunk. */
  kind: string
  cause: FailCause
  /** Set when it is one fault whatever sets it off, and other suites know it by this name. */
  fault?: FaultKind
  /**
   * Who could have brought it about.
   * - `server`: no model can.
   * - `either`: a model that miscopies can.
   * - `choice`: even a model that copies well may choose to.
   */
  source: 'server' | 'either' | 'choice'
  /** What happens, as a clause that holds no value. */
  effect: string
  /** Expected against got. */
  detail: string
  /** The argument that is wrong, and what becomes of it, as in "is trimmed". */
  argument?: { name: string; due: unknown; got: unknown; fate: string }
  /** The feature that the damage points at. */
  suspect?: Feature
  /** The refusal or the broken stream that it is. */
  error?: InfraError
  /** What shows it to a bug report's script, where the dictation does not tell. */
  sign?: Sign
}

/** What one way of asking showed of a sample. */
export interface SampleResult {
  symptoms: Symptom[]
  requests: SentRequest[]
  built?: Built
  /** What came back, where one request shows the failure. */
  raw?: RawResponse
}

export function breach(kind: string, effect: string, detail = effect): Symptom {
  return doubt(kind, 'server', effect, detail)
}

export function doubt(
  kind: string,
  source: Symptom['source'],
  effect: string,
  detail: string,
): Symptom {
  return { kind, cause: 'protocol-violation', source, effect, detail }
}

/** Whether damaged arguments are still JSON depends on where the damage falls. */
const DAMAGED = ['changed', 'malformed-arguments']

/** The symptom of an observation that is the same failure as `symptom`. */
export function findAlike(
  seen: Pick<SampleResult, 'symptoms'> | undefined,
  symptom: Symptom,
): Symptom | undefined {
  const kinds = DAMAGED.includes(symptom.kind) ? DAMAGED : [symptom.kind]
  // A number that becomes a string and a string that becomes a number are two faults.
  const fateOf = ({ kind, argument }: Symptom) => kind === 'retyped' && argument?.fate
  return seen?.symptoms.find(
    (other) => kinds.includes(other.kind) && fateOf(other) === fateOf(symptom),
  )
}

/** The first thing in a reply that a model could have got wrong. */
export function miscopyIn({ symptoms }: Pick<SampleResult, 'symptoms'>): Symptom | undefined {
  return symptoms.find(({ source }) => source !== 'server')
}

/** What keeps a control from counting as right. One that was refused has shown nothing. */
export function flawIn({ symptoms }: Pick<SampleResult, 'symptoms'>): Symptom | undefined {
  return symptoms.find(({ kind }) => !kind.startsWith('deviation'))
}
