import type { Random } from '../random.ts'
import type { Diagnosis } from '../run/sections/diagnosis.ts'
import type { MeteredLaboratory } from './budget.ts'
import {
  createExperiment,
  didNotPass,
  type Experiment,
  type Judge,
  judgeLike,
} from './experiment.ts'
import type { Observation, PastCase } from './laboratory.ts'

/** What the diagnoses of one run have in common. */
export interface Inquiry {
  lab: MeteredLaboratory
  /** The original run, in order. */
  history: readonly PastCase[]
  random: Random
  /** The failures that have no verdict yet. */
  open: Set<Study>
  /** What a second pass through the original order showed, by position. */
  replayed: Observation[]
  /** The control has passed enough runs back to back to rule a short period out. */
  controlIsSteady: boolean
}

export interface Finding
  extends Pick<Diagnosis, 'verdict' | 'summary' | 'period' | 'rate' | 'lastGood' | 'firstBad'> {
  culprits?: string[]
  /** The cases that show the failure, in order. */
  sequence: string[]
  /** Settings that the sequence needs. */
  needs?: { parallel?: number; cache?: 'cold' }
  /** A short check of whether this also explains another failure. */
  share?(other: Study): Promise<Finding | undefined>
}

/** The work on one failure. */
export interface Study {
  inquiry: Inquiry
  lab: MeteredLaboratory
  victim: PastCase
  position: number
  /** The case alone, with the cache as the original run had it. */
  repeated: Experiment
  cold: Experiment
  /** A case that passed, run cold. Absent when none did. */
  control?: Experiment & { id: string }
  experiments: Experiment<never>[]
  /** Adds an experiment. By default it looks for the victim's failure. */
  design<Input = void>(
    name: string,
    act: (input: Input) => Promise<Observation>,
    judge?: Judge,
  ): Experiment<Input>
  ruledOut: Set<string>
  /** Sentences about experiments that could not be made. */
  caveats: string[]
  /** What to report if the work stops here. */
  provisional?: Finding
  /** The shortest sequence so far that ended in the failure. */
  suspects?: string[]
}

export function createStudy(inquiry: Inquiry, victim: PastCase): Study {
  const { lab, history } = inquiry
  const position = history.indexOf(victim)
  const experiments: Study['experiments'] = []
  const design: Study['design'] = (name, act, judge = judgeLike(victim)) => {
    const experiment = createExperiment(name, act, judge)
    experiments.push(experiment)
    return experiment
  }
  const id = pickControl(history, victim, position)?.id
  return {
    inquiry,
    lab,
    victim,
    position,
    experiments,
    design,
    repeated: design('alone, back to back', () => lab.run(victim.id, lab.cache)),
    cold: design('alone, cold cache', () => lab.run(victim.id, 'cold')),
    control: id
      ? { id, ...design(`control ${id}, cold`, () => lab.run(id, 'cold'), didNotPass) }
      : undefined,
    ruledOut: new Set(),
    caveats: [],
  }
}

/** Cheapest first: by the prompt, which is what a cold run pays for, and then by time. */
export function byCost(a: PastCase, b: PastCase): number {
  const sized = a.promptTokens !== null && b.promptTokens !== null
  return (sized && (a.promptTokens ?? 0) - (b.promptTokens ?? 0)) || a.durationMs - b.durationMs
}

function pickControl(
  history: readonly PastCase[],
  victim: PastCase,
  position: number,
): PastCase | undefined {
  const passed = ({ id, outcome }: PastCase): boolean => outcome === 'pass' && id !== victim.id
  const before = history.slice(0, position).filter(passed)
  const candidates = before.length > 0 ? before : history.filter(passed)
  // A case that calls no tool would sail through a fault that only breaks tool calls.
  const talkative = candidates.filter(({ totals }) => totals.requests > 1)
  return (talkative.length > 0 ? talkative : candidates).toSorted(byCost)[0]
}

export function idsOf(cases: readonly Observation[]): string[] {
  return cases.map(({ id }) => id)
}
