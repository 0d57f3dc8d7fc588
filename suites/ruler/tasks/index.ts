import { commonWords, frequentWords } from './counting.ts'
import { needleTask } from './needles.ts'
import { questionTask } from './questions.ts'
import type { RulerTask } from './task.ts'
import { variableTracing } from './tracing.ts'

/** The 13 tasks of RULER (Hsieh et al., 2024), under its names and with its parameters. */
export const TASKS: Record<string, RulerTask> = {
  niah_single_1: needleTask('finds a number in noise', { haystack: 'noise' }),
  niah_single_2: needleTask('finds a number in essays', { haystack: 'essay' }),
  niah_single_3: needleTask('finds a UUID in essays', { haystack: 'essay', value: 'uuids' }),
  niah_multikey_1: needleTask('finds one of four keys in essays', { haystack: 'essay', keys: 4 }),
  niah_multikey_2: needleTask('finds one key among many', { haystack: 'needles' }),
  niah_multikey_3: needleTask('finds one UUID among many', {
    haystack: 'needles',
    key: 'uuids',
    value: 'uuids',
  }),
  niah_multivalue: needleTask("finds a key's four values", { haystack: 'essay', values: 4 }),
  niah_multiquery: needleTask('finds four keys at once', {
    haystack: 'essay',
    keys: 4,
    queries: 4,
  }),
  vt: variableTracing,
  cwe: commonWords,
  fwe: frequentWords,
  qa_1: questionTask('answers from one of many documents', 'squad'),
  qa_2: questionTask('answers from several of many documents', 'hotpot'),
}
