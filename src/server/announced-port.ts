import { InfraError } from '../errors.ts'
import { publishedPorts } from '../settings/recipe/server-flags.ts'
import { commandWords, flagValue } from '../text/shell-words.ts'

/** As llama-server, vLLM and Uvicorn say it. */
const ANNOUNCEMENT = /\b(?:listening|running|server(?: \d+)?) on https?:\/\/\S+:(\d{1,5})\b/i

/**
 * The address that a line of a server's log gives in place of `url`. It counts only where the command
 * leaves the port to the engine, whose default can change: llama-server's goes from 8080 to 9931.
 */
export function announcedAddress(
  line: string,
  { command, mayMove }: { command: string; mayMove?: boolean },
  url: URL,
): URL | InfraError | undefined {
  const port = ANNOUNCEMENT.exec(line)?.[1]
  const words = commandWords(command)
  if (!port || port === url.port || flagValue(words, '--port')) return undefined
  const inside = publishedPorts(words).map((mapping) => mapping.inside)
  if (inside.includes(port)) return undefined
  if (inside.length > 0) {
    return new InfraError(
      'unreachable',
      `the server listens on port ${port} in its container, which publishes only ${inside.join(' and ')}. Add --port ${inside[0]} to the server's flags.`,
    )
  }
  return mayMove ? Object.assign(new URL(url), { port }) : undefined
}
