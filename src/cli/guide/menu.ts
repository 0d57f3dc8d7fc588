import { intro, multiselect, outro, select } from '@clack/prompts'
import { readEnvironment } from '../../settings/environment.ts'
import { toFlag } from '../../settings/target.ts'
import { oneLine } from '../../text/printable.ts'
import { shellCommand } from '../../text/shell.ts'
import { findConfig, loadTargets, type RunRequest } from '../run-targets.ts'
import { answerTo, askForAddress } from './ask.ts'
import { describeCost, type Focus, PRESETS, type Preset, presetSettings } from './presets.ts'

/** Asks what to run, and prints the command that would run the same without asking. */
export async function chooseRun(): Promise<RunRequest> {
  intro('tool-eval')
  const { TOOL_EVAL_BASE_URL } = readEnvironment(process.cwd())
  const address = findConfig() || TOOL_EVAL_BASE_URL ? {} : { baseUrl: await askForAddress() }
  const known = await loadTargets({ flags: address })
  const targets =
    known.length === 1
      ? known
      : await answerTo<typeof known>(
          multiselect({
            message: 'Which targets? Space picks one.',
            options: known.map((target) => ({ value: target, label: oneLine(target.name) })),
            initialValues: known.slice(0, 1),
          }),
        )

  const focus = await answerTo<Focus>(
    select<Focus>({
      message: 'What should be measured?',
      options: [
        { value: 'quality', label: 'Quality', hint: 'tool calls' },
        { value: 'speed', label: 'Speed', hint: 'throughput and latency' },
        { value: 'both', label: 'Both' },
      ],
    }),
  )
  const options = []
  for (const value of Object.keys(PRESETS) as Preset[]) {
    const cost = await describeCost(targets, presetSettings(value, focus))
    options.push({ value, label: `${value.padEnd(8)}  ${cost}` })
  }
  const preset = await answerTo<Preset>(select({ message: 'How thoroughly?', options }))

  const chosen = presetSettings(preset, focus)
  const project = known.length > 1 ? targets.map(({ name }) => name) : undefined
  const words = [
    // These leave out any password in the address.
    ...('baseUrl' in address ? (known[0]?.rerunFlags ?? []) : []),
    ...(project ? ['--project', ...project] : []),
    ...Object.entries(chosen).flatMap(([key, value]) => toFlag(key, value)),
  ]
  // With no flag at all the command would only open this menu again.
  const flags = words.length > 0 ? words : ['--suites', ...(known[0]?.settings.suites ?? [])]
  outro(`The same without questions:\n   ${shellCommand(['npx', 'tool-eval', ...flags])}`)
  return { project, flags: { ...address, ...chosen } }
}
