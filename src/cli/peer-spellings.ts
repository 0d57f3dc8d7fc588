import { UsageError } from '../errors.ts'
import { readEnvironment } from '../settings/environment.ts'
import { variableOf } from '../settings/setting.ts'

// The commands and flags of tool-eval-bench, rewritten as ours. They stay out of --help.

const REPORTS = 'Each run writes report.html, and `tool-eval compare -o page.html` shows several.'
const JUDGE =
  'No model judges another here: scenarios grade acts. Drop the flag, and read replies with `tool-eval show CASE`.'

/** What we do not do, with the nearest thing. */
const ABSENT: [RegExp, string][] = [
  [/^(serve|--serve.*)$/, `There is no web UI. ${REPORTS}`],
  [
    /^(card|--card.*)$/,
    'There are no result cards. `tool-eval compare --format markdown` gives a table for a post.',
  ],
  [/^(--)?decision-/, JUDGE],
  [
    /^(--)?leaderboard$/,
    'There is no leaderboard. `tool-eval history` lists runs, and `tool-eval compare` ranks them.',
  ],
  [/^(--)?export$/, 'Use `tool-eval report --format csv`, or json.'],
  [/^(--)?spec-live/, 'Use `tool-eval monitor`.'],
  [/^(--)?probe$/, 'Use `tool-eval init`, which checks a server, or --wait.'],
  [/^resume$/, 'Repeat the command with --resume.'],
  [/^--diff$/, 'Use --baseline, or `tool-eval compare`.'],
  [/^--scenario-pack$/, 'Load your own scenarios with --include.'],
]

const NEEDLE = ['--suites', 'ruler', '--ruler-tasks', 'niah_single_1']

const SWITCHES: Record<string, string[]> = {
  '--hardmode-only': ['--hardmode', '--categories', 'P'],
  '--needle': NEEDLE,
  '--gsm8k': ['--suites', 'gsm8k'],
  '--mmlu': ['--suites', 'mmlu'],
  '--ifeval': ['--suites', 'ifeval'],
  '--spec-bench': ['--perf'],
  '--skip-tool-eval': [],
  '--no-live': [],
}

const PERF_PRESETS: Record<string, Record<string, string>> = {
  short: { '--depth': '0,4096,8192', '--concurrency': '1,2,4' },
  long: { '--depth': '0,16384,32768,65536,131072', '--concurrency': '1' },
}

const APIS: Record<string, string> = { openai: 'chat', anthropic: 'messages' }

type Rewrite = (value: string, has: (flag: string) => boolean) => string[]

const WITH_VALUE: Record<string, Rewrite> = {
  '--variant-seed': (seed) => ['--seed', seed],
  '--format': (name) => ['--api', APIS[name] ?? name],
  '--perf-preset'(name, has) {
    const preset = Object.hasOwn(PERF_PRESETS, name) && PERF_PRESETS[name]
    if (!preset) throw new UsageError('--perf-preset is short or long.')
    return Object.entries(preset).flatMap((pair) => (has(pair[0]) ? [] : pair))
  },
  '--provider'(name, has) {
    const environment = readEnvironment(process.cwd())
    const given = (key: string): string | undefined => environment[variableOf(key, name)]
    if (!given('baseUrl')) throw new UsageError(`--provider needs ${variableOf('baseUrl', name)}.`)
    // The key belongs to the provider's address.
    const keys = has('--base-url') ? {} : { '--base-url': 'baseUrl', '--api-key': 'apiKey' }
    return Object.entries({ ...keys, '--model': 'model' }).flatMap(([flag, key]) =>
      given(key) && !has(flag) ? `${flag}=${given(key)}` : [],
    )
  },
}

/** Leaves a subcommand of ours, and whatever is ours already, as it is. */
export function inOurSpelling(typed: readonly string[]): string[] {
  const isRun = ['run', 'bench'].includes(typed[0] ?? '')
  const words = typed.slice(isRun ? 1 : 0)
  refuseAbsent(words[0] ?? '')
  if (!words[0]?.startsWith('-')) return words

  const nameOf = (word: string): string => word.replace(/=.*/s, '')
  const has = (flag: string): boolean => words.some((word) => nameOf(word) === flag)
  const kept: string[] = []
  // They come last, so that --variant-seed wins over --seed.
  const added: string[] = []
  let isAlone = has('--suites') || has('--skip-tool-eval')
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as string
    const name = word.startsWith('--') ? nameOf(word) : ''
    refuseAbsent(name)
    const rewrite = WITH_VALUE[name]
    const switched = SWITCHES[name] ?? SWITCHES[name.replace(/-only$/, '')]
    if (rewrite) {
      const value = word === name ? words[++at] : word.slice(name.length + 1)
      if (value === undefined) throw new UsageError(`${name} needs a value.`)
      added.push(...rewrite(value, has))
    } else if (switched) {
      isAlone ||= !SWITCHES[name]
      added.push(...switched)
    } else kept.push(word)
  }
  const selects = added.includes('--suites')
  if (has('--skip-tool-eval') && !selects && !has('--suites')) added.push('--perf-only')
  return [...kept, ...(selects && !isAlone ? ['--suites', 'tool-calls'] : []), ...added]
}

function refuseAbsent(word: string): void {
  const [, nearest] = ABSENT.find(([pattern]) => pattern.test(word)) ?? []
  if (nearest) throw new UsageError(`${word} belongs to tool-eval-bench. ${nearest}`)
}
