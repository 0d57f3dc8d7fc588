import type { Transcript } from '../../src/run/transcript.ts'
import { plural, shorten } from '../../src/text/format.ts'
import { type ShownTurn, turnsOf } from '../page/turns.ts'
import { html, type Markup } from './markup.ts'

const MAX_TURNS = 60
const MAX_CHARACTERS = 4000

/** A transcript cut to what a page can hold. Its file in the run's folder has the rest. */
export function shortTurnsOf(transcript: Transcript): ShownTurn[] {
  const turns = turnsOf(transcript)
  const excess = turns.length - MAX_TURNS
  if (excess > 1) {
    turns.splice(MAX_TURNS / 2, excess, {
      role: 'note',
      text: `${plural(excess, 'turn')} left out`,
    })
  }
  return turns.map(({ role, text }) => ({ role, text: shorten(text, MAX_CHARACTERS) }))
}

const SAID = ['assistant', 'call']

/** With `other`, the first thing that the model said differently there is marked. */
export function htmlTurns(turns: readonly ShownTurn[], other?: readonly ShownTurn[]): Markup {
  const theirs = other?.filter(({ role }) => SAID.includes(role))
  const parting =
    theirs &&
    turns
      .filter(({ role }) => SAID.includes(role))
      .find(({ text }, at) => text !== theirs[at]?.text)
  return html`${turns.map((turn) => {
    const { role, text } = turn
    const differs = turn === parting
    // A parser drops the line break that follows <pre>, which would hide one that the model sent.
    const body = html`<pre>${'\n'}${text}</pre>`
    return role === 'system' || role === 'reasoning'
      ? html`<details class="turn"><summary>${role}</summary>${body}</details>`
      : html`<div class="turn ${role}${differs && ' differs'}"><b>${role}${differs && ' · first difference'}</b>${body}</div>`
  })}`
}
