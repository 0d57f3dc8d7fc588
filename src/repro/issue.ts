import { formatShare } from '../../reporters/facts.ts'
import { codeBlock, markdownText } from '../../reporters/markdown/markdown-text.ts'
import { MEANING_OF_CAUSE } from '../causes.ts'
import type { RunRecord } from '../run/record.ts'
import type { CaseResult } from '../run/result.ts'
import { formatCount, plural, shorten } from '../text/format.ts'
import type { Reproduction } from './collect.ts'

const MAX_LISTED_FILES = 12
const MAX_SHOWN_BODY = 2000

/** A bug report for the server's maintainers. It leaves out the server's address. */
export function renderIssue(record: RunRecord, repro: Reproduction, cause?: string): string {
  const { result, diagnosis, expected, got } = repro
  const wanted = [expected ?? `The check: ${result.title}`, repro.due]
  const blocks = [
    `# ${markdownText(shorten(repro.trigger ?? titleOf(result), 200))}`,
    cause && markdownText(cause),
    '## Server',
    ...describeServer(record),
    '## Expected',
    codeBlock([...new Set(wanted)].join('\n')),
    '## Got',
    codeBlock(got ?? [result.message, result.excerpt].filter(Boolean).join('\n\n')),
    diagnosis && `Found by experiment: ${markdownText(diagnosis.summary)}`,
    '## To reproduce',
    ...describeSteps(repro),
    markdownText(
      `Found by vitest-tool-eval ${record.toolVersion} as ${result.id} (${result.cause ?? result.outcome}).`,
    ),
  ]
  return `${blocks.filter(Boolean).join('\n\n')}\n`
}

/** The fault without the quoted evidence and the advice, which a message goes on to. */
function titleOf({ message, finding, cause, title }: CaseResult): string {
  if (finding || !cause) return message.split('\n')[0] || title
  const [gist] = message.split(/\n|: "|\. [A-Z]/)
  return `${MEANING_OF_CAUSE[cause]}: ${gist || title}`
}

function describeServer({ server, launch, simulated }: RunRecord): string[] {
  const facts = {
    Engine: simulated ? 'simulated, not a real server' : server.engine,
    Version: server.version ?? 'the server does not say (please add it)',
    Image: launch?.recipe?.container,
    Model: server.model,
    'Model source': server.modelSource !== server.model && server.modelSource,
    'Context size': server.reportedContextSize && formatCount(server.reportedContextSize),
  }
  return [
    Object.entries(facts)
      .flatMap(([name, value]) => (value ? `- ${name}: ${markdownText(value)}` : []))
      .join('\n'),
    launch?.command
      ? `Launch command:\n\n${codeBlock(launch.command)}`
      : 'Launch command: unknown, as the server was already running (please add it).',
  ]
}

function describeSteps(repro: Reproduction): (string | false)[] {
  const { steps, rounds, rate, atOnce, lacking, omitted } = repro
  const requests = steps.flatMap((step) => step.requests)
  const [only] = requests.length === 1 ? requests : []
  const files = requests.map(({ path, file }) => `POST ${path}  ${file}`)
  if (files.length > MAX_LISTED_FILES) files.splice(4, files.length - MAX_LISTED_FILES, '…')
  const before = steps.length > 1 ? requests.length - (steps.at(-1)?.requests.length ?? 0) : 0
  const how = [
    `It needs only a POSIX shell and curl, and sends ${plural(requests.length, 'request')}${rounds > 1 ? `, up to ${formatCount(rounds)} times over` : ''}.`,
    rate !== undefined && rate < 1 && `The bug shows in about ${formatShare(rate)} of tries.`,
    'It exits with 1 when the bug shows, 0 when it does not, and 125 when it cannot tell, so git bisect run can use it.',
    before > 0 &&
      (atOnce
        ? `The first ${formatCount(before)} go beside the rest, which show the failure.`
        : `The first ${formatCount(before)} set the failure up, and the rest show it.`),
    repro.shared && 'The long opening that they share is written once, and the script puts it in.',
    omitted && `${formatCount(omitted)} more went before and among them, and were not kept.`,
    lacking.length > 0 && `The requests of ${lacking.join(', ')} must go first, and are not here.`,
  ]
  return [
    codeBlock('sh repro.sh http://localhost:8000/v1'),
    `${markdownText(how.filter(Boolean).join(' '))} Set \`API_KEY\` if the server wants a key, and \`MODEL\` if it names the model otherwise.`,
    codeBlock(files.join('\n')),
    only !== undefined && only.body.length <= MAX_SHOWN_BODY && codeBlock(only.body),
  ]
}
