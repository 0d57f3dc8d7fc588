import { basename } from 'node:path'
import { digest } from '../../src/digest.ts'
import { groupBy } from '../../src/group-by.ts'
import { perRun } from '../../src/memoize.ts'
import type { CaseSpec } from '../../src/run/case.ts'
import type { PlanContext, Suite } from '../../src/run/suite.ts'
import { MAX_BASELINE_TRIALS } from '../../src/run/trial-count.ts'
import type { Server } from '../../src/server/connect.ts'
import { plural } from '../../src/text/format.ts'
import { oneLine } from '../../src/text/printable.ts'
import type { ReplaySettings } from './definition.ts'
import { selectionOf } from './entries.ts'
import { type Entry, replyTokensOf } from './entry.ts'
import { createPlayer } from './player.ts'
import { runEntry, type Shared } from './run-entry.ts'

/** Raise it when a rule changes what is sent or kept. A request that changes gets another id. */
const VERSION = 1

// It describes no dataset, since one hash for the log would change with every row that is added.
export const suite: Suite<ReplaySettings> = { plan, createPlayer }

async function plan(context: PlanContext<ReplaySettings>): Promise<CaseSpec<ReplaySettings>[]> {
  const { entries, alwaysCalls } = await selectionOf(context)
  const sharedOn = perRun(
    (_: Server): Shared => ({
      changesSeen: { cases: entries.length, changed: new Set(), oddReplies: new Map() },
      alwaysCalls,
      shrunk: new Set(),
    }),
  )
  const revision = digest(VERSION)
  const conversations = groupBy(entries, ({ conversation }) => conversation)
  // A conversation's turns wait for its history to be prefilled. Single requests share only their tools.
  const prefillOf = ({ conversation, tokens, ownTokens, offered }: Entry): CaseSpec['prefill'] =>
    conversations.get(conversation)?.length === 1
      ? { tokens, prefix: offered.join(), own: ownTokens }
      : { tokens, prefix: digest(conversation) }
  return entries.map((entry) => ({
    scenario: entry.id,
    title: oneLine(
      `${basename(entry.place.path)}:${entry.place.line}, ${plural(entry.messages, 'message')}`,
    ),
    cluster: digest(entry.conversation),
    revision: entry.setting ? digest([VERSION, entry.setting]) : revision,
    prefill: prefillOf(entry),
    output: { tokens: replyTokensOf(entry), thoughts: 1 },
    // How a request is decided may vary while its score does not.
    baselineTrials: MAX_BASELINE_TRIALS,
    run: (caseContext) => runEntry(entry, sharedOn(caseContext.server), caseContext),
  }))
}
