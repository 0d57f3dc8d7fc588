import { fork } from 'node:child_process'
import type { CacheMode } from '../client/cache-mode.ts'
import { Halt, type Observation } from '../isolate/laboratory.ts'
import type { Equipment } from '../isolate/real-laboratory.ts'
import { ownModule } from '../own-package.ts'
import type { Server } from '../server/connect.ts'
import type { Settings } from '../settings/schema.ts'
import type { Target } from '../settings/target.ts'

export interface FreshJob {
  /** With the cases to run, in order. */
  settings: Settings
  root: string
  baseUrl: string
  cache: CacheMode
}

export type FreshAnswer = { last: Observation } | { problem: string }

/** Runs cases in a new Node process. Without files of the user's, there is no state to leave behind. */
export function freshProcessFor(
  { settings, root }: Target,
  { facts }: Server,
): Equipment['runInFreshProcess'] {
  if (!settings.include) return undefined
  const script = ownModule('src/session/fresh-process-main')
  const execArgv = script.endsWith('.ts') ? ['--import', 'tsx'] : []
  const baseUrl = (!settings.simulator && settings.baseUrl) || facts.url

  return (ids, cache, signal) =>
    new Promise((resolve, reject) => {
      const child = fork(script, { execArgv, signal, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] })
      const fail = (why: string): void => reject(new Halt(`a fresh process failed (${why})`))
      child.once('error', ({ message }) => fail(message))
      child.once('close', (code) => fail(`it exited with ${code}`))
      child.once('message', (answer: FreshAnswer) => {
        if ('last' in answer) resolve(answer.last)
        else fail(answer.problem)
      })
      // Keys go over the channel, since arguments show in the list of processes. A warm-up would
      // be one more request than the experiment means to send.
      const own = { ...settings, cases: [...ids], model: facts.model, noWarmup: true }
      child.send({ settings: own, root, baseUrl, cache } satisfies FreshJob)
    })
}
