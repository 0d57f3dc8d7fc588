import { datesIn } from './dates-and-times.ts'
import { type Figure, figuresIn, isRounding, isWorth } from './figures.ts'
import { alternativesTo, isDenied, rangeWith } from './hedges.ts'
import { CODE, isDate, mentions, placesOf } from './mentions.ts'
import { peersOf } from './peers.ts'
import { apartFrom, around, plainText, type Span } from './plain-text.ts'
import { findRival, isAlike, isRate, knownNumbers, nounAfter } from './rival-figures.ts'

/** What a text has to say about one value. */
export interface Reading {
  plain: string
  places: Span[]
  /** A word or an id may rightly follow "no" or "not", unless another is offered in its place. */
  isDeniable: boolean
  /** The fault, when the right number stands there with a wrong unit. */
  otherUnit?: string
  alternatives(place: Span): Span[]
  /** A value of the same kind that the model was not told, and that nothing explains. */
  rival(told: () => string, isNear: (peer: Span) => boolean): Span | undefined
}

export function readNumber(plain: string, value: number, reference: readonly string[]): Reading {
  const right = plainText(reference.join('\n'))
  const model = figuresIn(right).filter((figure) => isWorth(figure, value))
  const units = model.flatMap(({ unit }) => unit ?? [])
  // Of a date or a time, only the year is a number of its own.
  const figures = figuresIn(plain).filter(
    ({ form, values: [own = 0] }) => form !== 'moment' || own > 999,
  )
  const equal = figures.filter((figure) => isWorth(figure, value))
  const places = equal.filter(({ unit }) => !unit || units.length === 0 || units.includes(unit))
  const unit = units[0] ?? places.find((place) => place.unit)?.unit
  const peers = figures.filter((one) => !one.unit || one.unit === unit || isWorth(one, value))
  const nouns = [
    ...model.map((figure) => nounAfter(right, figure)),
    ...places.map((place) => nounAfter(plain, place)),
  ].filter((noun) => noun !== undefined)
  const differs = (peer: Figure): boolean =>
    !isRounding(peer, value) &&
    !isRate(plain, peer) &&
    (peer.unit !== undefined || isAlike(peer.values[0] ?? 0, value))
  return {
    plain,
    places,
    isDeniable: true,
    otherUnit: equal[0] && `gives ${value} in ${equal[0].unit}, where it is in ${unit}`,
    alternatives: (place) =>
      [alternativesTo, rangeWith]
        .flatMap((find) => find(plain, place as Figure, peers))
        .filter(differs),
    rival: (told, isNear) =>
      places.length > 0 || unit
        ? findRival(plain, figures.filter(isNear), { value, unit, places, nouns }, () =>
            knownNumbers(told()),
          )
        : undefined,
  }
}

export function readText(plain: string, value: string): Reading {
  const places = placesOf(plain, value)
  const rest = apartFrom(peersOf(plain, value), places)
  const peers = [...places, ...rest].sort((a, b) => a.start - b.start)
  const finders = isDate(value) ? [alternativesTo, rangeWith] : [alternativesTo]
  // To ask the user which of several is meant is no hedge.
  const isAsked = ({ end }: Span): boolean => /^[^.!\n]{0,200}\?/.test(plain.slice(end, end + 201))
  return {
    plain,
    places,
    isDeniable: rest.length > 0,
    alternatives: (place) =>
      isAsked(place)
        ? []
        : finders
            .flatMap((find) => find(plain, place, peers))
            .filter((peer) => !places.includes(peer)),
    rival(told, isNear) {
      const isOpen = (peer: Span): boolean => isNear(peer) && !isDenied(plain, peer)
      if (CODE.test(value)) {
        return rest.find(
          (peer) => isOpen(peer) && !mentions(told(), plain.slice(peer.start, peer.end)),
        )
      }
      if (!isDate(value)) return undefined
      const days = datesIn(plainText(`${told()}\n${value}`)).flatMap(({ readings }) =>
        readings.map((day) => day.slice(-5)),
      )
      const isAdvice = (date: Span): boolean =>
        date.start > (places[0]?.start ?? Infinity) &&
        /\b(?:if|by|after|until|before|than)\b/i.test(around(plain, date).before)
      return datesIn(plain).find(
        (date) =>
          isOpen(date) &&
          !isAdvice(date) &&
          !date.readings.some((day) => days.includes(day.slice(-5))),
      )
    },
  }
}
