import { alwaysFails, type Judge } from '../experiment.ts'
import { findCulprits } from '../find-culprits.ts'
import { runAfter } from '../sequence.ts'
import type { Study } from '../study.ts'

/**
 * Bisects the cases that leave `probe` failing for good, restarting the server for each replay.
 * It leaves the server freshly restarted. `undefined` when there is no way to restart it.
 */
export async function findTrigger(
  study: Study,
  candidates: readonly string[],
  probe: string,
  judge?: Judge,
): Promise<string[] | 'incurable' | 'not-found' | undefined> {
  const { lab, design } = study
  const { restart } = lab
  if (!restart) return undefined
  const runProbe = (before: readonly string[] = []) => runAfter(lab, before, probe, lab.cache)
  const restarted = design('after a restart', () => runProbe(), judge)
  const bisecting = design(`restart, then some of ${candidates.length} cases`, runProbe, judge)
  const confirming = design('restart, then the suspects', runProbe, judge)

  await restart()
  if (await alwaysFails(restarted, 2)) return 'incurable'
  if (!(await bisecting.run(candidates))) return 'not-found'
  const culprits = await findCulprits({
    candidates,
    async breaks(ids) {
      await restart()
      return bisecting.run(ids)
    },
    // A restart takes minutes, so each one serves both halves of the comparison.
    async confirm(ids) {
      for (let round = 0; round < 2; round++) {
        await restart()
        if ((await alwaysFails(restarted, 2)) || !(await confirming.run(ids))) return false
      }
      return true
    },
  })
  await restart()
  return culprits ? [...culprits] : 'not-found'
}
