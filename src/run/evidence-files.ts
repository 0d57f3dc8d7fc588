import { mkdirSync, realpathSync, statSync, writeFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { z } from 'zod'
import { UsageError } from '../errors.ts'
import { readText } from '../files/read-text.ts'
import { tryParseJson } from '../json.ts'
import type { Redact } from '../settings/secrets.ts'
import type { Evidence, SentRequest } from './request-log.ts'
import { addFile } from './run-folder.ts'
import { type Staging, stagingSchema } from './sign.ts'
import { splitBody } from './split-body.ts'

export const EVIDENCE_FOLDER = 'requests'

/** Five hundred failed prompts of a million tokens each must not fill the disk. */
const MAX_BLOCK_BYTES_PER_RUN = 64 * 2 ** 20

const triggerSchema = z.object({
  requests: z.array(
    stagingSchema.extend({
      /** Relative to the API's base. It goes into a shell script. */
      path: z.string().regex(/^[\w./-]+$/),
      body: z.array(z.union([z.string(), z.object({ block: z.string() })])),
    }),
  ),
  omitted: z.number().optional(),
  expected: z.string().optional(),
  got: z.string().optional(),
  rate: z.number().min(0).max(1).optional(),
  trigger: z.string().optional(),
})

const fileSchema = triggerSchema.extend({ others: z.array(triggerSchema).optional() })

export interface StoredEvidence extends Omit<Evidence, 'requests' | 'others'> {
  requests: (Staging & { path: string; body: string })[]
  others?: StoredEvidence[]
}

/** Gives the path within the run's folder, or `undefined` when nothing could be kept. */
export type SaveEvidence = (name: string, evidence: Evidence) => string | undefined

/** `base` gives the API's address, which the routes are relative to. */
export function createEvidenceWriter(
  folder: string,
  base: () => string,
  redact: Redact,
): SaveEvidence {
  const written = new Set<string>()
  let room = MAX_BLOCK_BYTES_PER_RUN

  const save: SaveEvidence = (name, evidence) => {
    const blocks = new Map<string, string>()
    const packRequest = ({ url, body, ...rest }: SentRequest): object => {
      const parts = splitBody(withoutSecrets(body, redact)).map(({ text, digest }) => {
        if (!digest) return text
        const block = `${EVIDENCE_FOLDER}/${digest}.txt`
        if (!written.has(block)) blocks.set(block, text)
        return { block }
      })
      const path = posix.relative(new URL(base()).pathname, url.pathname)
      return { path, ...redact(stagingSchema.parse(rest)), body: parts }
    }
    const pack = ({ requests, others, ...notes }: Evidence): object => ({
      ...redact(notes),
      requests: requests.map(packRequest),
      others: others?.map(pack),
    })
    const text = JSON.stringify(pack(evidence))
    const size = [...blocks.values()].reduce((total, text) => total + text.length, 0)
    if (size > room) return undefined
    room -= size
    if (blocks.size > 0) mkdirSync(join(folder, EVIDENCE_FOLDER), { recursive: true })
    for (const [block, text] of blocks) {
      writeFileSync(join(folder, block), text)
      written.add(block)
    }
    return addFile(folder, EVIDENCE_FOLDER, `${name}.json`, text)
  }

  return (name, evidence) => {
    try {
      return evidence.requests.length > 0 ? save(name, evidence) : undefined
    } catch {
      // A full disk is reported for the transcript, and `repro` says what it lacks.
      return undefined
    }
  }
}

/** A secret may be escaped in the text, so it is looked for in the values. */
function withoutSecrets(body: string, redact: Redact): string {
  const value = tryParseJson(body)
  if (value === undefined) return redact(body)
  const hidden = redact(value)
  const text = JSON.stringify(hidden)
  return text === JSON.stringify(value) ? body : text
}

export function readEvidence(folder: string, path: string): StoredEvidence {
  const parsed = fileSchema.safeParse(tryParseJson(readOwnFile(folder, path)))
  if (!parsed.success) throw new UsageError(`${join(folder, path)} is damaged.`)
  const unpack = ({ others, ...own }: z.infer<typeof fileSchema>): StoredEvidence => ({
    ...own,
    requests: own.requests.map((request) => ({
      ...request,
      body: request.body
        .map((part) => (typeof part === 'string' ? part : readOwnFile(folder, part.block)))
        .join(''),
    })),
    others: others?.map(unpack),
  })
  return unpack(parsed.data)
}

/** Runs get passed around, and a bug report is public, so no path or link may lead out of one. */
function readOwnFile(folder: string, path: string): string {
  const file = join(folder, path)
  const stats = statSync(file, { throwIfNoEntry: false })
  if (!stats) throw new UsageError(`${file} is missing. Copy the run's whole folder.`)
  const home = join(realpathSync(folder), EVIDENCE_FOLDER)
  if (!stats.isFile() || join(realpathSync(file), '..') !== home) {
    throw new UsageError(`The run names ${path}, which is not one of its own request files.`)
  }
  return readText(file, 'the kept request')
}
