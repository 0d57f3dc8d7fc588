import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { messageOf } from '../errors.ts'
import { ownModule } from '../own-package.ts'
import { startProxy } from '../record/proxy.ts'
import type { Recording, Report } from '../record/record-call.ts'
import { prepareRecording } from '../record/recording-file.ts'
import { EXIT } from '../run/exit-code.ts'
import { publicUrl, repeatableUrl } from '../settings/base-url.ts'
import { plural } from '../text/format.ts'
import { oneLine } from '../text/printable.ts'
import { shellCommand } from '../text/shell.ts'

/** Records until it is interrupted. Only the address goes to stdout. */
export async function record(recording: Recording, port: number): Promise<void> {
  const { path, baseUrl } = recording
  prepareRecording(path)
  const counts = { calls: 0, kept: 0, defects: 0 }
  const thread = new Worker(ownModule('src/record/recorder-thread'), { workerData: recording })
  await once(thread, 'message')
  const ended = new Promise((resolve) => thread.once('exit', resolve))
  const warned = new Set<string>()
  let number = 0
  thread.on('message', ({ route, decision, defect, warnings, lost }: Report) => {
    if (!lost) counts.kept++
    if (defect) counts.defects++
    // A departure from the wire format shows in every reply, and once is enough.
    const fresh = warnings.filter((warning) => !decision || !warned.has(warning))
    for (const warning of fresh) warned.add(warning)
    const details = [
      defect && `✗ ${defect}`,
      lost && `! not recorded: ${lost}`,
      ...fresh.map((one) => `! ${one}`),
    ]
    console.error(oneLine(`${++number}  ${route}  ${decision ?? 'no reply'}`))
    for (const detail of details) if (detail) console.error(`   ${oneLine(detail)}`)
  })
  thread.on('error', (error) =>
    console.error(`Recording has stopped, and calls still pass: ${oneLine(messageOf(error))}`),
  )

  try {
    const proxy = await startProxy({
      baseUrl,
      port,
      onCall(call) {
        counts.calls++
        thread.postMessage(call)
      },
      onWebSocket(path) {
        console.error(
          oneLine(
            `! The WebSocket at ${path} is passed on, but not recorded. To record it, have the client use HTTP.`,
          ),
        )
      },
    })
    const stopped = Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal)))
    console.log(proxy.baseUrl)
    console.error(
      `Give your client that address in place of ${publicUrl(baseUrl)}. Stop with Ctrl-C.\n` +
        `${path} will hold your prompts and the replies, but no header, and no secret that we recognise.`,
    )
    await stopped
    await proxy.close()
  } finally {
    thread.postMessage('end')
    await ended
  }

  const { calls, kept, defects } = counts
  console.error(`\nRecorded ${kept} of ${plural(calls, 'request')}, ${defects} with a defect.`)
  if (kept < calls) process.exitCode = EXIT.unmeasured
  if (kept === 0) return
  const words = ['--base-url', repeatableUrl(baseUrl), '--replay', path]
  console.error(`Replay them with: npx tool-eval ${shellCommand(words)}`)
}
