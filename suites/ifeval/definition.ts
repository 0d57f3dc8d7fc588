import { defineSuite } from '../../src/run/suite.ts'

export default defineSuite({
  name: 'ifeval',
  traits: { graded: true, readsDataset: true },
  load: () => import('./index.ts'),
})
