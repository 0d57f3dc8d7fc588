import type { Random } from '../random.ts'
import type { Diagnosis } from '../run/sections/diagnosis.ts'
import type { MeteredLaboratory } from './budget.ts'
import { controlRunner, nameControl, pickControl } from './control.ts'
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

export interface Explanation
  extends Pick<
    Diagnosis,
    'verdict' | 'summary' | 'period' | 'rate' | 'lastGood' | 'firstBad' | 'cliff' | 'passesWith'
  > {
  culprits?: string[]
  /** The cases that show the failure, in order. */
  sequence: string[]
  /** Settings that the sequence needs. */
  needs?: { parallel?: number; cache?: 'cold' }
  /** A short check of whether this also explains another failure. */
  share?(other: Study): Promise<Explanation | undefined>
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
  provisional?: Explanation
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
  const control = pickControl(history, victim)
  return {
    inquiry,
    lab,
    victim,
    position,
    experiments,
    design,
    repeated: design('alone, back to back', () => lab.run(victim.id, lab.cache)),
    cold: design('alone, cold cache', () => lab.run(victim.id, 'cold')),
    control: control && {
      id: control.id,
      ...design(nameControl(control), controlRunner(lab, control), didNotPass),
    },
    ruledOut: new Set(),
    caveats: [],
  }
}

export function idsOf(cases: readonly Observation[]): string[] {
  return cases.map(({ id }) => id)
}
