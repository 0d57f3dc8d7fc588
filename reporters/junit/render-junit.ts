import type { Builder, TestSuite } from 'junit-report-builder'
import { loadNow } from '../../src/own-package.ts'
import { publishedRecord } from '../../src/run/published.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { round, sum } from '../../src/stats/summary.ts'
import { shorten } from '../../src/text/format.ts'
import { oneLine } from '../../src/text/printable.ts'
import { excusesOf } from '../facts.ts'
import { suiteProperties } from './properties.ts'
import { type JUnitCase, runLevelCases, toJUnitCase } from './test-case.ts'
import { finishXml, xmlBody } from './xml-text.ts'

/** JUnit XML that is valid against Jenkins' schema, with a suite for each target and suite. */
export function renderJUnit(records: readonly RunRecord[]): string {
  const builder = loadNow<Builder>('junit-report-builder').newBuilder().name('vitest-tool-eval')
  for (const record of records.map(publishedRecord)) {
    const excuses = excusesOf(record)
    for (const [index, name] of record.suites.entries()) {
      const results = record.cases.filter(({ suite }) => suite === name)
      const cases = results.map((result) => toJUnitCase(result, record, excuses))
      if (index === 0) cases.push(...runLevelCases(record))

      const suite = builder
        .testSuite()
        .name(oneLine(`${record.target} ${name}${record.simulated ? ' (simulated)' : ''}`))
        .timestamp(new Date(record.startedAt))
        .time(round(sum(cases.map(({ seconds }) => seconds)), 3))
      for (const [key, value] of suiteProperties(record, results)) {
        suite.property(oneLine(key), oneLine(String(value)))
      }
      addCases(suite, oneLine(`${record.target}.${name}`), cases)
    }
  }
  return finishXml(builder.build())
}

function addCases(suite: TestSuite, className: string, cases: readonly JUnitCase[]): void {
  const seen = new Map<string, number>()
  for (const { name, seconds, problem, output } of cases) {
    // Dashboards merge tests of one name, and a case may be run more than once.
    const count = (seen.get(name) ?? 0) + 1
    seen.set(name, count)
    const element = suite
      .testCase()
      .className(className)
      .name(oneLine(count > 1 ? `${name} (${count})` : name))
      .time(round(seconds, 3))
    if (output) element.standardOutput(xmlBody(output))
    if (!problem) continue

    const message = oneLine(shorten(problem.message, 500))
    const body = xmlBody(problem.body ?? '')
    if (problem.kind === 'failure') element.failure(message, problem.type).stacktrace(body)
    if (problem.kind === 'error') element.error(message, problem.type, body)
    if (problem.kind !== 'skipped') continue
    // The builder has no way to give a skip its reason, so it goes onto the element as it is built.
    const build = element.build.bind(element)
    element.build = (parent) => {
      const built = build(parent)
      built.ele('skipped', { message })
      return built
    }
    element.getSkippedCount = () => 1
  }
}
