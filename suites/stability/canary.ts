import type { Defect } from '../../src/causes.ts'
import type { ChatRequest, Exchange } from '../../src/client/types.ts'
import { InfraError } from '../../src/errors.ts'
import { createRandom } from '../../src/random.ts'
import type { Settings } from '../../src/settings/schema.ts'
import { type CodeProbe, findFlood, gravest, judgeProbe, SHORT_REPLY } from './probe.ts'
import { ASK, drawCode, getOrder } from './warehouse.ts'

export type CanarySend = (request: ChatRequest) => Promise<Exchange>

export type Health =
  | { state: 'healthy' }
  /** One reply was wrong, and the next ones were right. */
  | { state: 'slipped'; defect: Defect }
  /** A reply was one character over and over, but not every reply is. */
  | { state: 'flooded'; defect: Defect }
  | { state: 'bad'; defect: Defect }
  /** No probe is answered rightly, and none was steady at the start, so there is nothing to watch. */
  | { state: 'unproven'; defect: Defect }

export interface Canary {
  /** What it cannot watch, because that failed from the start. */
  blindSpots: string[]
  check(send: CanarySend, round: number): Promise<Health>
}

/** Probes that differ only in their code, so that one borderline prompt decides nothing. */
interface Family {
  probes: CodeProbe[]
  /** Any defect counts, since the model had none at the start. Otherwise only degeneration does. */
  strict: boolean
}

const VARIANTS = 3
/** Each variant of both families goes twice. */
export const CALIBRATION_REQUESTS = 4 * VARIANTS
const REPEATS = 6
const BAD_REPEATS = 5
const REFUSES_TOOLS = 'the server refuses tools'

/** Learns what this model gets right, which is all that a later check may hold against the server. */
export async function calibrateCanary(send: CanarySend, settings: Settings): Promise<Canary> {
  const [echoes, lookUps] = [probesOf('text', settings), probesOf('call', settings)]
  const echoDefect = await findFirstDefect(echoes, send)
  const callDefect = await findFirstDefect(lookUps, send).catch(refusalOfTools)
  const families: Family[] = [
    { probes: echoes, strict: !echoDefect },
    ...(callDefect ? [] : [{ probes: lookUps, strict: true }]),
  ]
  const inTurn = [...echoes, ...(callDefect === REFUSES_TOOLS ? [] : lookUps)]
  return {
    blindSpots: [
      echoDefect &&
        `the text canary failed from the start (${echoDefect}), so it is watched only for degenerate output`,
      callDefect &&
        `the tool canary failed from the start (${callDefect}), so it cannot show whether the server goes bad later`,
    ].filter((text) => text !== undefined),
    async check(sendCheck, round) {
      let worst: Health = { state: 'healthy' }
      for (const family of families) {
        const health = await checkFamily(family, sendCheck, round)
        if (health.state === 'bad' || health.state === 'flooded') return health
        if (health.state === 'slipped') worst = health
      }
      if (families.some(({ strict }) => strict)) return worst
      const defect = await findUnlessAnyRight(inTurn, sendCheck)
      return defect ? { state: 'unproven', defect } : worst
    },
  }
}

function probesOf(within: CodeProbe['within'], { seed, serverSampling }: Settings): CodeProbe[] {
  const random = createRandom(seed, 'canary', within)
  return Array.from({ length: VARIANTS }, () => {
    const code = drawCode(random)
    const request: ChatRequest = {
      ...SHORT_REPLY,
      // Between them, the two families watch both ways of answering.
      thinking: within === 'call' ? 'brief' : 'off',
      messages: [{ role: 'user', content: within === 'text' ? ASK.echo(code) : ASK.lookUp(code) }],
      tools: within === 'call' ? [getOrder.spec()] : undefined,
      // Over thousands of checks, sampling alone would raise an alarm.
      extraBody: serverSampling ? undefined : { temperature: 0 },
    }
    return { request, code, within }
  })
}

const rotate = (probes: CodeProbe[], turn: number): CodeProbe =>
  probes[turn % probes.length] as CodeProbe

/** Each probe goes twice, so that it has also passed on a warm cache. */
async function findFirstDefect(probes: CodeProbe[], send: CanarySend): Promise<string | undefined> {
  for (const probe of [...probes, ...probes]) {
    const defect = judgeProbe(probe, await send(probe.request))
    if (defect) return defect.cause
  }
  return undefined
}

/** It moves a probe that passes to the front, so that the next check costs one request. */
async function findUnlessAnyRight(
  probes: CodeProbe[],
  send: CanarySend,
): Promise<Defect | undefined> {
  const defects: Defect[] = []
  for (const [at, probe] of probes.entries()) {
    const defect = judgeProbe(probe, await send(probe.request))
    if (!defect) {
      probes.unshift(...probes.splice(at, 1))
      return undefined
    }
    defects.push(defect)
  }
  return gravest(defects)
}

function refusalOfTools(error: unknown): string {
  const refused = error instanceof InfraError && (error.permanent || error.status === 400)
  if (refused) return REFUSES_TOOLS
  throw error
}

async function checkFamily(
  { probes, strict }: Family,
  send: CanarySend,
  round: number,
): Promise<Health> {
  let flood: Defect | undefined
  async function ask(turn: number): Promise<Defect | undefined> {
    const probe = rotate(probes, turn)
    const exchange = await send(probe.request)
    flood ??= findFlood(exchange)
    const defect = judgeProbe(probe, exchange)
    return strict || defect?.cause === 'degenerate-output' ? defect : undefined
  }

  const first = await ask(round)
  if (!first) return { state: 'healthy' }
  const defects: Defect[] = []
  for (let turn = 0; turn < REPEATS && turn - defects.length <= REPEATS - BAD_REPEATS; turn++) {
    const defect = await ask(round + turn + 1)
    if (defect) defects.push(defect)
  }
  if (defects.length >= BAD_REPEATS) return { state: 'bad', defect: gravest(defects) ?? first }
  return flood ? { state: 'flooded', defect: flood } : { state: 'slipped', defect: first }
}
