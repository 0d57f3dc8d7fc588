// Compares our start-up with that of another build, given the folder that holds its dist/.
//   npx tsx test/bench/start-up.ts FOLDER [ROUNDS]
import { resolve } from 'node:path'
import { measure, medians, printLine, TOOL_EVAL } from './measure.ts'

const [folder, rounds = '9'] = process.argv.slice(2)
if (!folder) throw new Error('Name the folder of the other build.')
const OTHER = [process.execPath, resolve(folder, 'dist/src/cli/main.js')]

for (const flags of ['--help', '--dry-run --short', '--simulator --short']) {
  const [ours, other] = await medians(
    Number(rounds),
    ...[TOOL_EVAL, OTHER].map((command) => async () => {
      const run = await measure([...command, ...flags.split(' ')])
      if (run.code !== 0) throw new Error(`${command} ${flags} failed:\n${run.output}`)
      return run
    }),
  )
  const times = (run) => `${run.seconds.toFixed(2)} s (CPU ${run.cpuSeconds.toFixed(2)} s)`
  const ratio = ours.seconds / other.seconds
  const figures = `${times(ours)} against ${times(other)}, ${ratio.toFixed(2)}×`
  printLine(flags, figures, '1×', ratio <= 1)
}
