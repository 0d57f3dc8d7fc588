import { setTimeout as sleep } from 'node:timers/promises'
import { listAt, valueAt } from '../json.ts'
import type { Server } from './connect.ts'
import { readMetrics } from './metrics.ts'

/** The requests that a server holds, by its own account. */
export interface Occupancy {
  running: number
  waiting: number
  /** How many it can run at once, where it tells. */
  slots?: number
  /** How many of them cannot be ours. */
  others: number
}

/** `undefined` when the server does not tell. */
export async function readOccupancy(
  server: Server,
  signal: AbortSignal,
): Promise<Occupancy | undefined> {
  const { traffic, engine } = server
  const [oursBefore, sentBefore] = [traffic.inFlight(), traffic.spent().requests]
  const found =
    (engine.hasSlots ? await readSlots(server) : undefined) ?? (await readGauges(server, signal))
  const ours = oursBefore + traffic.spent().requests - sentBefore
  return found && { ...found, others: Math.max(0, found.running + found.waiting - ours) }
}

async function readSlots({ connection, facts }: Server) {
  // The query is for llama.cpp's router, which must not load a model to answer.
  const url = connection.root('/slots', { model: facts.model, autoload: 'false' })
  const slots = listAt((await connection.fetchJson(url).catch(() => undefined))?.json)
  const running = slots.filter((slot) => valueAt(slot, 'is_processing') === true).length
  return slots.length > 0 ? { running, waiting: 0, slots: slots.length } : undefined
}

async function readGauges(server: Server, signal: AbortSignal) {
  const { running = null, waiting = null } = (await readMetrics(server, signal))?.gauges ?? {}
  return running === null ? undefined : { running, waiting: waiting ?? 0 }
}

/** A gauge lags a little behind a request of ours that has just ended. */
const SECOND_LOOKS_MS = [100, 400]

/** Whether the server is working for someone else right now. `undefined` when it does not tell. */
export async function servesOthers(
  server: Server,
  signal: AbortSignal,
): Promise<boolean | undefined> {
  let seen = await readOccupancy(server, signal)
  for (const wait of SECOND_LOOKS_MS) {
    if (!seen?.others) break
    await sleep(wait, undefined, { signal })
    seen = await readOccupancy(server, signal)
  }
  return seen && seen.others > 0
}
