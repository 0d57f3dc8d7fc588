import { setTimeout as sleep } from 'node:timers/promises'
import { FIRST_WIDTH, type Traffic } from '../../client/traffic.ts'
import type { Server } from '../../server/connect.ts'
import { type Occupancy, readOccupancy, servesOthers } from '../../server/occupancy.ts'

/** Wider batches gain little on one GPU, and their prompts push each other out of the cache. */
const MAX_WIDTH = 32
const WIDTH_BESIDE_OTHERS = 2
const LOOK_EVERY_MS = 250
/** Looks in a row before we believe that others have come, or gone. */
const [LOOKS_TO_YIELD, LOOKS_TO_RETURN] = [8, 120]
/** What a doubled width must add to the throughput, for another doubling to be worth a try. */
const WORTHWHILE_GAIN = 1.2

interface WidthOptions {
  server: Server
  /** Ends the watch. */
  signal: AbortSignal
  onResize(): void
  note(text: string): void
}

/** Sets a first width from what the server tells, and then follows what it does. */
export async function findWidth(options: WidthOptions): Promise<void> {
  const { server, signal, note } = options
  const first = await readOccupancy(server, signal)
  const isShared = Boolean(first?.others) && (await servesOthers(server, signal)) === true
  if (isShared) note(YIELDING)
  server.traffic.resize(
    Math.min(first?.slots ?? FIRST_WIDTH, isShared ? WIDTH_BESIDE_OTHERS : MAX_WIDTH),
  )
  // The wait between two looks rejects when the run ends.
  follow(options, first !== undefined, isShared).catch(() => {})
}

const YIELDING = `the server is serving others, so at most ${WIDTH_BESIDE_OTHERS} requests go at once. --parallel N overrides that.`

async function follow(options: WidthOptions, tells: boolean, wasShared: boolean): Promise<void> {
  const { server, signal, onResize, note } = options
  const { traffic } = server
  const [byOccupancy, byReplies] = [widthByOccupancy(traffic), widthByReplies(traffic)]
  let isShared = wasShared
  let contraryLooks = 0
  for (;;) {
    await sleep(LOOK_EVERY_MS, undefined, { signal, ref: false })
    // A case that is timing the server alone is left in peace.
    if (traffic.inFlight() < Math.min(2, traffic.width())) continue
    const seen = tells ? await readOccupancy(server, signal) : undefined
    contraryLooks = seen && seen.others > 0 !== isShared ? contraryLooks + 1 : 0
    if (contraryLooks >= (isShared ? LOOKS_TO_RETURN : LOOKS_TO_YIELD)) {
      isShared = !isShared
      if (isShared) note(YIELDING)
    }
    const width = seen ? byOccupancy(seen) : byReplies()
    traffic.resize(Math.min(width, isShared ? WIDTH_BESIDE_OTHERS : MAX_WIDTH))
    onResize()
  }
}

function widthByOccupancy(traffic: Traffic): (seen: Occupancy) => number {
  let mostRunning = 1
  return ({ running, waiting, slots }) => {
    if (slots) return slots
    mostRunning = Math.max(mostRunning, running)
    // A short queue refills the batch at once. A long prefill makes others wait too, hence the most.
    const filled = mostRunning + (mostRunning < 4 ? 1 : 2)
    if (waiting > 0) return filled
    const hasRoom = running > 0.75 * traffic.width()
    return hasRoom ? traffic.width() * 2 : traffic.width()
  }
}

/** For a server with no gauges. It doubles while all streams run at once, or while that pays. */
function widthByReplies(traffic: Traffic): () => number {
  let since = { at: performance.now(), ...traffic.spent() }
  let narrowerRate = 0
  return () => {
    const [width, now] = [traffic.width(), { at: performance.now(), ...traffic.spent() }]
    const isMeasured = now.requests - since.requests >= 3 * width
    if (traffic.writing() < width && !isMeasured) return width
    const rate = (now.generatedTokens - since.generatedTokens) / (now.at - since.at)
    const grows = traffic.writing() >= width || rate > WORTHWHILE_GAIN * narrowerRate
    since = now
    narrowerRate = Math.max(narrowerRate, rate)
    return grows ? width * 2 : width
  }
}
