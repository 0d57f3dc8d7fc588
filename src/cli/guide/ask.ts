import { EXIT } from '../../run/exit-code.ts'
import { normalizeBaseUrl } from '../../settings/base-url.ts'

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
