import { createParser, type EventSourceMessage } from 'eventsource-parser'
import { InfraError } from '../errors.ts'

/** Room for a reply of a million tokens in one event. */
const MAX_EVENT_CHARACTERS = 16 * 1024 * 1024

/** A body's events, in the batches in which they arrive. A body with none comes as its text. */
export async function* readEvents(
  pieces: AsyncIterable<string>,
): AsyncGenerator<EventSourceMessage[] | string> {
  const events: EventSourceMessage[] = []
  const parser = createParser({ onEvent: (event) => events.push(event) })
  let plain: string | undefined = ''
  let pending = 0

  for await (const piece of pieces) {
    parser.feed(piece)
    if (events.length > 0) {
      plain = undefined
      pending = 0
      yield events.splice(0)
      continue
    }
    if (plain !== undefined) plain += piece
    pending += piece.length
    if (pending > MAX_EVENT_CHARACTERS) {
      throw new InfraError(
        'broken-stream',
        'the reply passed the limit of 16 MB for one line or event. Check that --base-url names an LLM API.',
      )
    }
  }
  // The last event of a stream may lack its blank line.
  parser.feed('\n\n')
  yield events.length > 0 ? events : (plain ?? [])
}
