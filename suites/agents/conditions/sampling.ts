import { allEnded } from '../../../src/all-ended.ts'
import type { ChatRequest } from '../../../src/client/types.ts'
import type { CaseContext, Verdict } from '../../../src/run/case.ts'
import { quote } from '../../../src/text/format.ts'
import { type Attempt, attempt, blame, SHORT_ANSWER, withSign } from './attempt.ts'
import { judgeSession, steadyIn } from './judge-session.ts'
import { ASK, user, visibleText } from './questions.ts'
import { toSteps } from './session.ts'
import type { RequestTrait } from './traits.ts'

const SAMPLINGS: RequestTrait[] = ['defaults', 'instruct', 'focused', 'wide']
const VARIES = 'varies'
/** When the first few draws all differ, so many more are not all alike by chance. */
const [FIRST_DRAWS, MOST_DRAWS] = [3, 12]

export async function runSampling(context: CaseContext): Promise<Verdict> {
  const request: ChatRequest = {
    ...{ messages: [user(ASK.invent())], ...SHORT_ANSWER },
    extraBody: { temperature: 1, top_p: 1 },
  }
  const draws: Attempt[] = []
  const answers = (): string[] =>
    draws.map(({ exchange }) => (exchange ? visibleText(exchange) : ''))
  async function drawUpTo(count: number): Promise<number> {
    const trials = Array.from({ length: count - draws.length }, (_, at) => draws.length + at + 1)
    draws.push(...(await allEnded(trials.map((trial) => attempt(context, request, [], { trial })))))
    return new Set(answers()).size
  }

  const distinct = await drawUpTo(FIRST_DRAWS)
  const isStuck = distinct === 1 && answers()[0] && steadyIn(context)?.includes(VARIES)
  if (isStuck && (await drawUpTo(MOST_DRAWS)) === 1) {
    const [text = ''] = answers()
    const trouble = {
      ...({ outcome: 'fail', cause: 'protocol-violation', isServers: true } as const),
      effect: 'The temperature has no effect',
      message: `asked for a random number with ${MOST_DRAWS} seeds, the model said ${quote(text)} each time`,
      sign: { is: 'holds' as const, text },
    }
    const requests = withSign({ ...draws.at(-1), trouble })
    return blame(context, { trouble, trigger: 'on sampled requests', workedBefore: true, requests })
  }
  const steps = SAMPLINGS.flatMap((sampling): RequestTrait[][] => [[sampling], ['call', sampling]])
  return judgeSession(context, toSteps([steps]), false, distinct === FIRST_DRAWS ? [VARIES] : [])
}
