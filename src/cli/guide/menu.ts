import { intro, multiselect, outro, select } from '@clack/prompts'
import { readEnvironment } from '../../settings/environment.ts'
import { defaultSuite } from '../../settings/suite-registry.ts'
import { type Target, toFlag } from '../../settings/target.ts'
import { oneLine } from '../../text/printable.ts'
import { shellCommand } from '../../text/shell.ts'
import { findConfig, loadTargets, type RunRequest } from '../run-targets.ts'
import { answerTo, askForAddress } from './ask.ts'
import { describeCost, type Focus, RUN_SIZES, type RunSize, settingsOfSize } from './run-sizes.ts'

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

  const chosen = await chooseSettings(targets)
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

async function chooseSettings(targets: Target[]): Promise<Record<string, unknown>> {
  const focus = await answerTo<Focus | 'upgrade'>(
    select<Focus | 'upgrade'>({
      message: 'What should be measured?',
      options: [
        { value: 'quality', label: 'Quality', hint: 'tool calls' },
        { value: 'speed', label: 'Speed', hint: 'throughput and latency' },
        { value: 'both', label: 'Both' },
        { value: 'upgrade', label: 'An upgrade', hint: 'the gate for a new image' },
      ],
    }),
  )
  if (focus === 'upgrade') return { preset: focus }

  // Naming a suite sets a target's preset aside.
  const hasPreset = targets.some(({ settings }) => settings.preset)
  const flags = hasPreset ? { suites: [defaultSuite()] } : {}
  const project = targets.map(({ name }) => name)
  const plain = hasPreset && findConfig() ? await loadTargets({ project, flags }) : targets
  const options = []
  for (const value of Object.keys(RUN_SIZES) as RunSize[]) {
    const cost = await describeCost(plain, settingsOfSize(value, focus))
    options.push({ value, label: `${value.padEnd(8)}  ${cost}` })
  }
  const size = await answerTo<RunSize>(select({ message: 'How thoroughly?', options }))
  return { ...flags, ...settingsOfSize(size, focus) }
}
