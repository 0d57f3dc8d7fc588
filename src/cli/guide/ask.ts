import { EXIT } from '../../run/exit-code.ts'
import { normalizeBaseUrl } from '../../settings/base-url.ts'
import type { RunRequest } from '../run-targets.ts'

/** Questions need a person: a terminal at both ends, and no CI system that only imitates one. */
export function canAsk({ env, stdin, stdout }: NodeJS.Process = process): boolean {
  const inCi =
    !/^(|0|false)$/i.test(env.CI ?? '') ||
    Boolean(env.JENKINS_URL || env.TF_BUILD || env.TEAMCITY_VERSION)
  return stdin.isTTY === true && stdout.isTTY === true && env.TERM !== 'dumb' && !inCi
}

/** The answer to a question. Cancelling it ends the command, which has done nothing yet. */
export async function answerTo<T>(question: Promise<T | symbol>): Promise<T> {
  const answer = await question
  return typeof answer === 'symbol' ? process.exit(EXIT.interrupted) : answer
}

export async function askForAddress(initialValue?: string): Promise<string> {
  const { text } = await import('@clack/prompts')
  const typed = await answerTo<string>(
    text({
      message: 'Where does the server listen?',
      placeholder: 'such as http://localhost:8000',
      initialValue,
      validate: (value = '') =>
        normalizeBaseUrl(value.trim())
          ? undefined
          : 'Type an address such as http://localhost:8000.',
    }),
  )
  return typed.trim()
}

/** What plain `tool-eval` should run, by a menu. `undefined` when it has flags or nobody to ask. */
export async function offerMenu(): Promise<RunRequest | undefined> {
  if (process.argv.length > 2 || !canAsk()) return undefined
  return (await import('./menu.ts')).chooseRun()
}
