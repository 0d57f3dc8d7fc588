import type { CaseContext, Verdict } from '../run/case.ts'
import type { SentRequest } from '../run/request-log.ts'
import { figureKey, type JudgedFigure, type SpeedFigure } from '../run/sections/speed.ts'
import { mean, percentile, significant } from '../stats/summary.ts'
import { isSlower, measureNoise, type Noise } from '../stats/worse.ts'
import { describeChange, isTimed, nameFigure } from './describe-speed.ts'
import { type Interference, watchIdle } from './interference.ts'

export interface SpeedSample {
  value: number
  /** How long it took, for one that was timed. */
  ms?: number
  /** What was sent, and how much of its time is not in `ms`, where sending it again shows the same. */
  sent?: { requests: readonly SentRequest[]; latencyMs: number }
}

export interface Measurement extends Omit<SpeedFigure, 'value' | 'samples'> {
  /** The first look. */
  samples: readonly SpeedSample[]
  /** Measures once more. `undefined` when that was too fast to time, or told nothing. */
  again(): Promise<SpeedSample | undefined>
  /** The most samples that a second look may take. */
  looks: number
}

/** A sample of the second look, with the time that this process was busy meanwhile. */
interface Look extends SpeedSample {
  ownMs: number
}

/** A loss beyond the first fails the gate. A change beyond the second is reported. */
const [REGRESSED, NOTABLE] = [0.2, 0.08]
/** These confirm a change that is only reported. */
const LOOKS_TO_REPORT = 2
/** From this share of the processors on, a server on this machine may be short of them. */
const BUSY_MACHINE = 0.25
/** Other people's work comes and goes. A server that is slow by itself stays this near its best. */
const STEADY = 0.9
/** On a busy machine, a gateway and the server's front end are held up as much as we are. */
const PROCESSES_ON_THE_WAY = 3
/** Noise comes in spells, so a second look pauses for a few samples' time between two. */
const PAUSE = { samples: 4, leastMs: 100, mostMs: 5000 }

/**
 * Holds a measurement against the baseline, and adds it to the record. Noise only ever slows a
 * server, so one sample that is fast enough clears it.
 */
export async function judgeSpeed(
  context: CaseContext,
  measurement: Measurement,
  watch = watchIdle,
): Promise<JudgedFigure | undefined> {
  const { kind, depth, width, samples } = measurement
  if (samples.length === 0) return undefined
  const past = pastFigure(context, measurement)
  const judged = past && (await compare(context, measurement, past, watch))
  const values = (judged?.samples ?? samples).map(({ value }) => significant(value))
  const value = Number(percentile(values, 50)?.toPrecision(4))
  const figure = { kind, depth, width, value, samples: values }
  context.speed.push({ ...figure, before: past?.value, change: judged?.change })
  if (past && judged?.change === 'regressed') leaveRepro(context, judged.samples.at(-1), past)
  if (!past && !context.baseline.recording && context.baseline.speed.length === 0) {
    if (context.settings.baseline) context.uncovered('speed, of which the baseline has no figures')
  }
  return context.speed.at(-1)
}

/** The script draws its line midway between the two speeds. */
function leaveRepro(
  context: CaseContext,
  sample: SpeedSample | undefined,
  past: SpeedFigure,
): void {
  const { sent, ms, value } = sample ?? {}
  if (!sent || !ms || !value) return
  const seconds = (sent.latencyMs + ms * Math.sqrt(value / past.value)) / 1000
  const signs = [{ is: 'slow' as const, seconds }]
  context.leaveRepro({
    requests: sent.requests.map((request, at) => ({ ...request, beside: at > 0, signs })),
  })
}

export function pastFigure(
  { baseline }: CaseContext,
  what: Omit<SpeedFigure, 'value' | 'samples'>,
): SpeedFigure | undefined {
  return baseline.speed.find((figure) => figureKey(figure) === figureKey(what))
}

/** A timing that the baseline could afford only once is taken to stray as its steadiest does. */
function noiseOf(past: SpeedFigure, { baseline }: CaseContext): Noise {
  if (past.samples.length > 1) return measureNoise(past.samples)
  const shares = baseline.speed
    .filter((other) => isTimed(past) && isTimed(other) && other.samples.length > 2)
    .map(({ samples }) => measureNoise(samples))
    .map(({ median, sd }) => sd / median)
  return { median: past.value, sd: past.value * (percentile(shares, 0) ?? 0) }
}

async function compare(
  context: CaseContext,
  measurement: Measurement,
  past: SpeedFigure,
  watch: typeof watchIdle,
): Promise<{ change: JudgedFigure['change']; samples: readonly SpeedSample[] }> {
  const { samples: first, again, looks } = measurement
  const usual = noiseOf(past, context)
  const areWorse = (samples: readonly SpeedSample[], share: number, noise = usual): boolean =>
    samples.every(({ value }) => isSlower(value, noise, 'higher', share))
  // One sample of the baseline may itself have been slowed.
  const gain = past.samples.length > 1 || !isTimed(past) ? NOTABLE : 2 * REGRESSED
  if (first.every(({ value }) => isSlower(value, usual, 'lower', gain))) {
    return { change: 'better', samples: first }
  }
  const unjudged = (why: string, samples: readonly SpeedSample[]) => {
    context.uncovered(`${nameFigure(measurement)}, which looked worse, but ${why}`)
    return { change: 'unjudged' as const, samples }
  }
  if (!areWorse(first, NOTABLE)) {
    const isHidden = areWorse(first, REGRESSED, { ...usual, sd: 0 })
    return isHidden
      ? unjudged("the baseline's own figures vary as much", first)
      : { change: 'same', samples: first }
  }
  // A dear measurement is not repeated for a change that fails nothing.
  if (looks <= LOOKS_TO_REPORT && !areWorse(first, REGRESSED)) {
    return { change: 'worse', samples: first }
  }

  const second: Look[] = []
  const seen: Interference[] = []
  while (second.length < (areWorse(second, REGRESSED) ? looks : LOOKS_TO_REPORT)) {
    const pause = PAUSE.samples * ((second.at(-1) ?? first.at(-1))?.ms ?? 0)
    seen.push(await watch(context, Math.min(PAUSE.mostMs, Math.max(PAUSE.leastMs, pause))))
    if (seen.at(-1)?.hasOthers) return unjudged('the server was serving others', first)
    const own = performance.eventLoopUtilization()
    const sample = await again()
    if (!sample) return unjudged('could not be measured again', first)
    if (!areWorse([sample], NOTABLE)) return { change: 'same', samples: [sample] }
    second.push({ ...sample, ownMs: performance.eventLoopUtilization(own).active })
  }
  const samples = second.length > LOOKS_TO_REPORT ? second : [...first, ...second]
  const excuse = isTimed(measurement) && findExcuse(context, { samples, second, seen, usual })
  const isLoss = areWorse([...first, ...second], REGRESSED)
  if (excuse && isLoss) return unjudged(excuse, samples)
  return { change: isLoss ? 'regressed' : 'worse', samples }
}

interface SecondLook {
  samples: readonly SpeedSample[]
  second: readonly Look[]
  seen: readonly Interference[]
  usual: Noise
}

function findExcuse(
  { server }: CaseContext,
  { samples, second, seen, usual }: SecondLook,
): string | false {
  const values = samples.map(({ value }) => value)
  const isSteady = (percentile(values, 50) ?? 0) >= STEADY * Math.max(...values)
  const isBusy = (mean(seen.map(({ machineLoad }) => machineLoad)) ?? 0) >= BUSY_MACHINE
  if (isBusy && (!isSteady || server.engine.mayRunOnCpu)) return 'this machine was busy'
  const isOurDoing = ({ value, ms, ownMs }: Look): boolean => {
    const share = ms ? (ownMs * (isBusy ? PROCESSES_ON_THE_WAY : 1)) / ms : 0
    return share >= 1 || !isSlower(value / (1 - share), usual, 'higher', REGRESSED)
  }
  if (second.length > 0 && second.every(isOurDoing)) return 'much of its time was our own'
  const isBlind = seen.some(({ hasOthers }) => hasOthers === undefined)
  return isBlind && !isSteady && 'unsteadily, as if the server were serving others'
}

/** Fails the case and the gate if any of the figures regressed. `when` narrows the headline. */
export function verdictOfSpeed(
  context: CaseContext,
  figures: readonly (JudgedFigure | undefined)[],
  when = '',
): Verdict | undefined {
  const lost = figures.flatMap((figure) => (figure?.change === 'regressed' ? figure : []))
  const [worst] = lost.sort((a, b) => a.value / (a.before ?? 1) - b.value / (b.before ?? 1))
  if (!worst) return undefined
  context.baseline.regressed(`it is more than ${100 * REGRESSED}% worse, on a second look too`)
  const message = `${lost.map(describeChange).join('; ')}${when}.`
  return { outcome: 'fail', cause: 'slower', finding: describeChange(worst) + when, message }
}
