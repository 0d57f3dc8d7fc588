import type { RunRecord } from '../run/record.ts'
import { printable } from '../text/printable.ts'

/** Asks before a run replaces a better baseline. Any answer but yes becomes the run's refusal. */
export async function confirmWorseBaseline({ update }: RunRecord): Promise<void> {
  if (!update?.worse || update.refusal !== null) return
  const { confirm } = await import('@clack/prompts')
  const message = printable([...update.worse, `Replace ${update.file} all the same?`].join('\n'))
  if ((await confirm({ message, initialValue: false })) === true) return
  update.refusal =
    'You kept the old one. To replace it after all, add --resume, which runs no case again.'
}
