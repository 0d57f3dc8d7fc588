import { isRecord, tryParseJson } from '../json.ts'
import type { SolutionCall, SolutionStep } from './solution.ts'

/** A solution with one thing changed. */
export interface Attempt {
  change: string
  steps: SolutionStep[]
}

/** Other ways to give the same solution. Each must keep full credit. */
export function variantsOf(steps: readonly SolutionStep[]): Attempt[] {
  const oneByOne = (order: (calls: SolutionCall[]) => SolutionCall[]): SolutionStep[] =>
    steps.flatMap((step): SolutionStep[] => (Array.isArray(step) ? order(step) : [step]))
  const variants: Attempt[] = [
    { change: 'independent calls made one at a time', steps: oneByOne((calls) => calls) },
    { change: 'independent calls reversed', steps: oneByOne((calls) => calls.toReversed()) },
    {
      change: 'free arguments reworded',
      steps: steps.map((step) => {
        if (typeof step === 'string') return step
        return Array.isArray(step) ? step.map(rewordCall) : rewordCall(step)
      }),
    },
    {
      change: 'answers reworded',
      steps: steps.map((step) => (typeof step === 'string' ? rewordAnswer(step) : step)),
    },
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
function rewordAnswer(answer: string): string {
  const json = tryParseJson(answer)
  if (isRecord(json)) {
    return JSON.stringify(Object.fromEntries(Object.entries(json).reverse()), null, 2)
  }
  if (json !== undefined || !/\s/.test(answer)) return `${answer}\n`
  const grouped = answer.replace(/(?<=[\s$])[1-9]\d{4,}(?![\w-])/g, (digits) =>
    Number(digits).toLocaleString('en-US'),
  )
  return `Here you are.\n\n${grouped.replace(/^.+$/gm, '**$&**')}`
}
