import type { Server } from '../server/connect.ts'
import { servesOthers } from '../server/occupancy.ts'
import type { Settings } from '../settings/schema.ts'
import type { Verdict } from './case.ts'

interface HarshContext {
  server: Server
  settings: Settings
  signal: AbortSignal
}

/** The verdict of a harsh case that must not run now. Nothing of ours may be in flight. */
export async function holdBackHarsh({
  server,
  settings,
  signal,
}: HarshContext): Promise<Verdict | undefined> {
  const { harsh } = settings
  if (harsh === 'always' || (harsh === 'auto' && !(await servesOthers(server, signal))))
    return undefined
  const message =
    harsh === 'never'
      ? 'harsh traffic was held back by --harsh never.'
      : 'harsh traffic was held back, as the server is serving others. --harsh always sends it.'
  return { outcome: 'skipped', heldBack: true, message }
}

/** What the user is told before the first case of a run that has harsh ones. */
export async function announceHarsh({ server, settings, signal }: HarshContext): Promise<string> {
  const { harsh } = settings
  if (harsh === 'never') return 'harsh traffic is held back by --harsh never.'
  const warning = 'this run ends with harsh traffic, which can take a faulty server down.'
  if (harsh === 'always') return warning
  const shared = await servesOthers(server, signal)
  if (shared === undefined) {
    return `${warning} This server does not tell whether it is serving others. If it is, stop and add --harsh never.`
  }
  return shared
    ? `${warning} The server is serving others, so it is held back unless they have left by then. --harsh always sends it.`
    : `${warning} It is held back if the server is serving others by then. --harsh never leaves it out.`
}
