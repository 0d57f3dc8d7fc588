import { basename } from 'node:path'
import { findDefect } from '../../src/client/defects.ts'
import { requestOfBody } from '../../src/client/request-of-body.ts'
import { digest } from '../../src/digest.ts'
import { UsageError } from '../../src/errors.ts'
import type { LoggedRequest } from '../../src/record/log-format.ts'
import { type LogPlace, readLog, readLogAt, tallyLeftOut } from '../../src/record/read-log.ts'
import { oneLine } from '../../src/text/printable.ts'
import type { SoakStep } from './traffic.ts'

const WHAT = 'the soak file'
const NOT_GRADED =
  'the replies to --soak-file were not graded: they are only load. To check them, use --replay.'

const fingerprintOf = ({ api, body }: LoggedRequest): string => digest({ api, body })

/** Checks every row now, and reads each again when it is sent, so a large file takes no memory. */
export async function loadOwnRequests(
  path: string,
  warn?: (message: string) => void,
): Promise<SoakStep[]> {
  const steps: SoakStep[] = []
  const { leaveOut, notes } = tallyLeftOut()
  for await (const { place, ...request } of readLog(path, WHAT, { leaveOut })) {
    const step = toStep(place, fingerprintOf(request))
    // An array may hold all of its rows on one line.
    const sharesLine = steps.at(-1)?.title === step.title
    steps.push(sharesLine ? { ...step, scenario: `${step.scenario}.${steps.length + 1}` } : step)
  }
  if (steps.length === 0) throw new UsageError(`${path} holds no request. ${notes().join(' ')}`)
  for (const note of notes()) warn?.(note)
  return steps
}

function toStep(place: LogPlace, content: string): SoakStep {
  const title = oneLine(`your request at ${basename(place.path)}:${place.line}`)
  return {
    scenario: `own-${place.line}`,
    title,
    requests: 1,
    private: true,
    content,
    async run({ send, server, warn }) {
      const { api, body } = await readLogAt(
        place,
        WHAT,
        (found) => fingerprintOf(found) === content,
      )
      // A server that has gone bad writes until the window is full.
      const request = { ...requestOfBody(api, body, `(${title})`), maxTokens: server.maxTokens }
      const defect = findDefect(await send(request))
      warn(NOT_GRADED)
      if (defect) warn(`the reply to ${title} has the defect ${defect.cause}`)
      return undefined
    },
  }
}
