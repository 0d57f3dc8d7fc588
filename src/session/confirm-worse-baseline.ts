import type { RunRecord } from '../run/record.ts'
import { printable } from '../text/printable.ts'

/** Asks whether a run may replace a better baseline. A yes lifts the run's refusal. */
export async function confirmWorseBaseline({ update }: RunRecord): Promise<void> {
  if (!update?.worse) return
  const { confirm } = await import('@clack/prompts')
  const message = printable([...update.worse, `Replace ${update.file} all the same?`].join('\n'))
  if ((await confirm({ message, initialValue: false })) === true) update.refusal = null
}
