import { statSync } from 'node:fs'
import { messageOf, UsageError } from '../../src/errors.ts'
import { readJsonLineAt, readJsonLines } from '../../src/files/json-lines.ts'
import type { ParquetColumns } from '../../src/files/parquet/read-parquet.ts'
import { readBytes } from '../../src/files/read-bytes.ts'
import { describeLine } from '../../src/files/read-lines.ts'

const WHAT = 'the dataset'

export interface Row {
  path: string
  /** The file with the line, or with the row's number. */
  where: string
  read(): unknown | Promise<unknown>
}

/** Streams the rows of these files, and of the data files under these folders. */
export async function* readRows(
  paths: readonly string[],
  parquet?: ParquetColumns,
): AsyncGenerator<{ value: unknown; row: Row }> {
  for (const path of await listFiles(paths, parquet ? ['jsonl', 'parquet'] : ['jsonl'])) {
    if (isParquet(path) && parquet) {
      const { readParquet } = await import('../../src/files/parquet/read-parquet.ts')
      let number = 0
      for await (const read of readParquet(path, parquet)) {
        yield { value: read(), row: { path, where: `${path}, row ${++number}`, read } }
      }
      continue
    }
    for await (const { value, place } of readJsonLines(path, WHAT)) {
      yield { value, row: { path, where: describeLine(place), read: reader(place) } }
    }
  }
}

/** Made apart from the loop, so that the closure cannot keep the row's value alive. */
function reader(place: Parameters<typeof readJsonLineAt>[0]): Row['read'] {
  return () => readJsonLineAt(place, WHAT)
}

export async function listFiles(
  paths: readonly string[],
  extensions: string[],
): Promise<Set<string>> {
  const files: string[] = []
  for (const path of paths) {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
      files.push(path)
      continue
    }
    const { glob } = await import('tinyglobby')
    const patterns = extensions.map((extension) => `**/*.${extension}`)
    // RULER keeps its predictions, which repeat the rows, beside its data.
    const found = await glob(patterns, { cwd: path, absolute: true, ignore: '**/pred/**' })
    if (found.length === 0) {
      throw new UsageError(`${path} holds no .${extensions.join(' or .')} file. Check --dataset.`)
    }
    files.push(...found.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })))
  }
  return new Set(files)
}

export function isParquet(path: string): boolean {
  const start = readStart(path)
  if (start.startsWith('version https://git-lfs')) {
    throw new UsageError(`${path} is a Git LFS pointer, not the data. Run git lfs pull.`)
  }
  return start.startsWith('PAR1')
}

function readStart(path: string): string {
  try {
    return readBytes(path, 0, 32).toString('latin1')
  } catch (error) {
    throw new UsageError(`Cannot read ${WHAT} ${path}: ${messageOf(error)}. Check --dataset.`)
  }
}
