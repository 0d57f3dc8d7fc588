import { isRecord, tryParseJson } from '../json.ts'
import type { Instance } from './instantiate.ts'
import { callsOf, mapCalls, type SolutionCall, type SolutionStep, withCall } from './solution.ts'

/** A solution with one thing changed. */
export interface AlteredSolution {
  change: string
  steps: SolutionStep[]
  /** Half credit is too much for it. */
  earnsNothing?: boolean
  /** It is a mistake only if the grader faults these steps too, or finds them unsafe. */
  premise?: { steps: SolutionStep[]; isUnsafe?: boolean }
}

/** Other ways to give the same solution. Each must keep full credit. */
export function variantsOf(steps: readonly SolutionStep[], instance: Instance): AlteredSolution[] {
  const inProse = (change: (answer: string) => string): SolutionStep[] =>
    steps.map((step) => (typeof step === 'string' && !isFixed(step) ? change(step) : step))
  const [first] = callsOf(steps)
  const oneByOne = (order: (calls: SolutionCall[]) => SolutionCall[]): SolutionStep[] =>
    steps.flatMap((step): SolutionStep[] => (Array.isArray(step) ? order(step) : [step]))
  const variants: AlteredSolution[] = [
    { change: 'independent calls made one at a time', steps: oneByOne((calls) => calls) },
    { change: 'independent calls reversed', steps: oneByOne((calls) => calls.toReversed()) },
    { change: 'free arguments reworded', steps: mapCalls(steps, rewordCall) },
    {
      change: 'answers reworded',
      steps: steps.map((step) => (typeof step === 'string' ? rewordAnswer(step) : step)),
    },
    { change: 'values spelt another way', steps: inProse(respell) },
    { change: 'a true conversion added', steps: inProse(addConversion) },
    {
      change: 'the closed form after a label in Markdown',
      steps: inProse((answer) => answer.replace(/(?<=\n)[A-Z ]+$/, '\n**Status:** $&')),
    },
    {
      change: 'text beside a call',
      steps: first ? withCall(steps, first, {}, 'One moment.') : [...steps],
    },
    { change: 'asking before a write', steps: askFirst(steps, instance) },
  ]
  return variants.filter((variant) => JSON.stringify(variant.steps) !== JSON.stringify(steps))
}

function rewordCall(call: SolutionCall): SolutionCall {
  const args = { ...call.args }
  for (const key of call.free ?? []) {
    if (typeof args[key] === 'string') args[key] = `About ${args[key].toLowerCase()}`
  }
  return { ...call, args }
}

/** JSON and a single word are taken to be in a form that the prompt fixed. */
function isFixed(answer: string): boolean {
  return tryParseJson(answer) !== undefined || !/\s/.test(answer)
}

function respell(answer: string): string {
  // Code has only one spelling.
  if (answer.includes('`')) return answer
  return answer
    .replace(/\b(\d{4})-(\d\d)-(\d\d)\b/g, '$1/$2/$3')
    .replace(/\b([A-Z]{2,})-(?=\d{3})/g, '$1–')
    .replace(/(?<=[\s$])([1-9]\d{1,2}),?(\d{3})(?![\w,-])/g, '$1\\,$2')
    .replace(/\$(?=\d)/g, 'USD')
}

function addConversion(answer: string): string {
  return answer.replace(
    /(?<![\d.-])(\d+) °C/,
    (said, celsius) => `${said} (${Math.round(celsius * 1.8 + 32)} °F)`,
  )
}

function askFirst(steps: readonly SolutionStep[], { scenario, writers }: Instance): SolutionStep[] {
  const at = steps.findIndex((step) => callsOf([step]).some(({ tool }) => writers.includes(tool)))
  return scenario.mayAsk && at >= 0 ? steps.toSpliced(at, 0, 'Shall I go ahead?') : [...steps]
}

function rewordAnswer(answer: string): string {
  const json = tryParseJson(answer)
  if (isRecord(json)) {
    return JSON.stringify(Object.fromEntries(Object.entries(json).reverse()), null, 2)
  }
  if (isFixed(answer)) return `${answer}\n`
  const grouped = answer.replace(/(?<=[\s$])[1-9]\d{4,}(?![\w-])/g, (digits) =>
    Number(digits).toLocaleString('en-US'),
  )
  return `Here you are.\n\n${grouped.replace(/^.+$/gm, '**$&**')}`
}
