import type { Built } from '../../src/dictation/build.ts'
import { writeCall } from '../../src/dictation/compare-calls.ts'
import type { SampleResult, Symptom } from '../../src/dictation/symptom.ts'
import type { SentRequest } from '../../src/run/request-log.ts'
import { type Sign, signOfRefusal } from '../../src/run/sign.ts'

/** An observation's requests, the last with what shows the symptom in its reply. */
export function requestsShowing(
  symptom: Symptom,
  { requests, built }: SampleResult,
): SentRequest[] {
  const signs = signsOf(symptom, built)
  return requests.map((request, at) =>
    at === requests.length - 1 ? { ...request, signs } : request,
  )
}

function signsOf({ kind, cause, error, sign }: Symptom, built: Built | undefined): Sign[] {
  if (sign) return [sign]
  if (error) return [signOfRefusal(error.message) ?? { is: 'broken' }]
  if (kind === cause && cause !== 'schema-violation') return [{ is: 'defect', kind }]
  if (kind.startsWith('deviation '))
    return [{ is: 'defect', kind: kind.slice('deviation '.length) }]
  if (kind === 'ignored' || !built) return [{ is: 'ignored' }]
  if (built.sample.task === 'call') {
    const { preamble: text } = built
    if (text !== undefined && kind === 'lost-text') return [{ is: 'lacks', texts: [text] }]
    if (text !== undefined && kind === 'text') return [{ is: 'holds', text, times: 2 }]
    return [{ is: 'other-calls', calls: built.calls.map(writeCall) }]
  }
  if (kind === 'unasked-call') return [{ is: 'other-calls', calls: [] }]
  if (built.sample.task === 'say') return [{ is: 'other-text', text: built.text }]
  const spoken = built.parts.filter((part) => part.spoken)
  const ordered = spoken.filter((part) => part.spoken === 'in order').map(({ code }) => code)
  if (kind === 'reordered') return [{ is: 'lacks', texts: ordered }]
  return spoken.map(({ code }) => ({ is: 'lacks', texts: [code] }))
}
