import { z } from 'zod'
import { defineScenario, mentioning } from '../../../../src/index.ts'
import { askForJson, expectJsonOf } from '../../json-checks.ts'
import { pickProject } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

const schema = z.object({ product: z.string(), stars: z.number(), recommends: z.boolean() })

export default defineScenario({
  id: 'TC-64',
  title: 'fills a flat schema from the prompt',
  category: 'O',
  responseFormat: schema,
  setup(random) {
    const stars = random.pick([1, 2, 4, 5])
    return {
      ...createOffice(random),
      review: { product: pickProject(random), stars, recommends: stars > 3 },
    }
  },
  tools: officeTools,
  user: ({ review: { product, stars, recommends } }) =>
    `Record this review: "The ${product} earns ${stars} out of 5 stars, and I would ` +
    `${recommends ? 'gladly' : 'never'} recommend it." ${askForJson(schema)}`,
  check(trace, { review }) {
    expectJsonOf(trace, { ...review, product: mentioning(review.product) }, review.product)
  },
  solution: ({ review }) => [JSON.stringify(review)],
})
