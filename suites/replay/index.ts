import { basename } from 'node:path'
import { digest } from '../../src/digest.ts'
import { perRun } from '../../src/memoize.ts'
import type { CaseSpec } from '../../src/run/case.ts'
import type { PlanContext, Suite } from '../../src/run/suite.ts'
import { MAX_BASELINE_TRIALS } from '../../src/run/trial-count.ts'
import type { Server } from '../../src/server/connect.ts'
import { plural } from '../../src/text/format.ts'
import { oneLine } from '../../src/text/printable.ts'
import type { ReplaySettings } from './definition.ts'
import { entriesOf } from './entries.ts'
import { createPlayer } from './player.ts'
import { runEntry, type Shared } from './run-entry.ts'

/** Raise it when a rule changes what is sent or kept. A request that changes gets another id. */
const VERSION = 1

// It describes no dataset, since one hash for the log would change with every row that is added.
export const suite: Suite<ReplaySettings> = { plan, createPlayer }

async function plan(context: PlanContext<ReplaySettings>): Promise<CaseSpec<ReplaySettings>[]> {
  const entries = await entriesOf(context)
  const sharedOn = perRun(
    (_: Server): Shared => ({
      sightings: { cases: entries.length, changed: new Set(), loners: new Map() },
      prefills: new Map(),
      shrunk: new Set(),
    }),
  )
  const revision = digest(VERSION)
  return entries.map((entry) => ({
    scenario: entry.id,
    title: oneLine(
      `${basename(entry.place.path)}:${entry.place.line}, ${plural(entry.messages, 'message')}`,
    ),
    cluster: digest(entry.conversation),
    revision,
    // How a request is decided may vary while its score does not.
    baselineTrials: MAX_BASELINE_TRIALS,
    prefill: { tokens: entry.tokens, prefix: entry.offered.join(), own: entry.ownTokens },
    run: (caseContext) => runEntry(entry, sharedOn(caseContext.server), caseContext),
  }))
}
