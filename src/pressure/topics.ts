/**
 * Material for filler. No topic touches what a scenario asks about, and none gives an instruction.
 * `{it}` is the subject, `{n}` a small number and `{who}` a person.
 */
export interface Topic {
  subjects: string[]
  questions: [string, string, string]
  /** Nine, so that three answers use each once. Each stands alone, in any order. */
  sentences: string[]
}

export const PEOPLE = [
  'my aunt',
  'a neighbour',
  'my cousin',
  'an old friend',
  'my flatmate',
  'my father',
]

const topic = (subjects: string, questions: Topic['questions'], sentences: string[]): Topic => ({
  subjects: subjects.split(', '),
  questions,
  sentences,
})

export const TOPICS: Topic[] = [
  topic(
    'rosemary, basil, lavender, mint, sorrel, fennel, thyme, chard, parsley, sage',
    [
      'The {it} on my balcony looks tired. What am I doing wrong?',
      'I was given some {it} seedlings by {who}. How do I keep them alive?',
      'Is it worth moving my {it} to a bigger pot?',
    ],
    [
      'Most trouble with {it} starts at the roots, so tip it out gently and have a look.',
      'Let the top of the soil dry before you water again.',
      'A handful of grit in the compost keeps it from turning sour.',
      'Give it about {n} days after any change before you judge the result.',
      'Pinching out the tips makes {it} bushier and delays flowering.',
      'Yellow lower leaves usually point to wet feet more than to hunger.',
      'Clay pots breathe better than plastic ones, though they dry out sooner.',
      'Turn the pot now and then so that the stems do not all lean one way.',
      'If you take cuttings, start {n} of them, because some always fail.',
    ],
  ),
  topic(
    'rye loaf, focaccia, brioche, soda bread, baguette, ciabatta, spelt loaf, bagel dough, flatbread, sourdough',
    [
      'My {it} came out dense again. Any ideas?',
      'According to {who}, I rush my {it}. Could that be true?',
      'How can I get a better crust on my {it}?',
    ],
    [
      'With {it}, the feel of the dough tells you more than the recipe does.',
      'Rest it for {n} minutes after mixing so that the flour can drink.',
      'A floured finger should leave a dent that fills back slowly.',
      'Steam early in the bake keeps the surface soft enough to expand.',
      'Weigh the flour, since a packed cup holds far more than a loose one.',
      'Old yeast is a common culprit, and it is easy to test in warm water.',
      'Let the {it} cool fully, because the crumb is still setting inside.',
      'Around {n} gentle folds will build as much strength as hard kneading.',
      'Salt slows the rise but it also tightens the dough and deepens the taste.',
    ],
  ),
  topic(
    'rear brake, chain, headset, front wheel, saddle, left pedal, gear cable, freewheel, mudguard, crank',
    [
      'The {it} on my bicycle has started to creak. Where do I begin?',
      'Can a beginner service the {it} of a bike at home?',
      'I borrowed a bike from {who} and the {it} feels loose. Is that serious?',
    ],
    [
      'Clean the {it} first, as grime hides both cracks and loose bolts.',
      'Noises travel through a frame, so the source is often somewhere else.',
      'Tighten a quarter turn at a go and test in between.',
      'The whole job should take about {n} minutes with basic keys.',
      'Lay the parts on a cloth in the order in which they came off.',
      'Grease belongs on threads and bearings, never on a braking surface.',
      'If the {it} shows any hairline crack, replace it before you ride.',
      'A photo taken before you start saves a lot of guessing afterwards.',
      'Ride {n} slow laps of a quiet yard to let everything settle.',
    ],
  ),
  topic(
    'cello, clarinet, banjo, piano, accordion, flute, mandolin, trumpet, viola, harp',
    [
      'I have stopped improving on the {it}. How should I practise?',
      'Is it too late to take up the {it} as an adult?',
      'I want to play the {it} for {who}, but I get nervous. Any advice?',
    ],
    [
      'On the {it}, slow and even beats fast and hopeful.',
      'Take the hardest two bars and play them {n} times with a pause between.',
      'Recording yourself is uncomfortable and teaches a great deal.',
      'Short daily sessions stick better than one long one.',
      'Tension in the shoulders shows up in the tone before you feel it.',
      'Singing a phrase first tells you where it wants to breathe.',
      'Most people who play the {it} stall for a while and then jump ahead.',
      'Keep {n} minutes at the end for something that you simply enjoy.',
      'Start from the last line now and then, so the ending is the surest part.',
    ],
  ),
  topic(
    'oak shelf, pine stool, walnut tray, beech bench, ash frame, cedar box, maple board, elm chair, birch desk, teak table',
    [
      'How should I refinish an old {it}?',
      'The {it} that {who} built has a wobble. Can it be saved?',
      'There is a pale ring on my {it}. Will it come out?',
    ],
    [
      'Try anything new on the underside of the {it} first.',
      'Sand along the grain and wipe off the dust between grits.',
      'Oil is easier to repair than varnish, but it guards less against spills.',
      'Leave each thin coat for {n} hours before the next.',
      'Old glue has to be scraped away, as fresh glue will not grip it.',
      'A lamp held low to the surface shows scratches that daylight hides.',
      'Timber moves with the seasons, so the {it} needs a little slack in its joints.',
      'Spread oily rags flat to dry, because a crumpled one can smoulder.',
      'About {n} light passes with a scraper will do more than one heavy one.',
    ],
  ),
  topic(
    'heron, wren, kestrel, nuthatch, curlew, goldfinch, kingfisher, swift, plover, woodpecker',
    [
      'I think I saw a {it} by the canal. How can I be sure?',
      'What is the best way to photograph a {it}?',
      'I keep missing the {it} that {who} sees all the time. What is the trick?',
    ],
    [
      'Shape and movement identify a {it} more surely than colour does.',
      'Sit still for {n} minutes and the birds begin to forget you.',
      'Keep the light behind you and your outline below the skyline.',
      'Learning one call at a time is easier than it sounds.',
      'Edges between two habitats are busier than the middle of either.',
      'Sketch what you saw before you open a guide, or the pictures will sway you.',
      'A {it} tends to return to a favourite spot, so patience pays.',
      'Stay at least {n} paces back from anything that may be a nest.',
      'Young birds look so unlike their parents that they fool experts too.',
    ],
  ),
  topic(
    'scarf, cardigan, mitten, blanket, sock, beret, shawl, waistcoat, cushion cover, jumper',
    [
      'The edges of the {it} I am knitting keep curling. Why?',
      'I dropped a stitch far back in this {it}. Must I unravel it?',
      'Which yarn suits a {it} for {who}?',
    ],
    [
      'Knit a test square and wash it before you commit to the whole {it}.',
      'A crochet hook can ladder a stray stitch up through {n} rows or more.',
      'Wool springs back, whereas cotton slowly stretches and stays that way.',
      'A border of ribbing or moss stitch lies flat by itself.',
      'Thread a lifeline through a row that you know is right.',
      'Buy all the yarn from one dye lot, or a stripe may appear.',
      'Damp blocking will even out most of what bothers you in the {it}.',
      'A marker every {n} stitches makes a miscount quick to find.',
      'Your tension changes with your mood, which is perfectly normal.',
    ],
  ),
  topic(
    'rook ending, pawn storm, open centre, knight outpost, queen trade, pinned bishop, back rank, passed pawn, gambit, fork',
    [
      'I always misplay the {it} in chess. How do I study it?',
      'I lost to {who} again, this time over the {it}. What should I look for?',
      'Can you explain how strong players think about the {it}?',
    ],
    [
      'The {it} is easier to grasp with most of the pieces off the board.',
      'Ask what the last move threatens before you look at your own plans.',
      'Solve {n} puzzles on the one theme and the pattern starts to jump out.',
      'Go over your losses without an engine first.',
      'An active piece is often worth more than a spare pawn.',
      'When nothing suggests itself, improve whichever piece stands worst.',
      'Play the {it} from both sides, since defending it teaches the attack.',
      'Replaying {n} annotated games will give you a feel for the plans.',
      'Checks and captures deserve a glance on every single move.',
    ],
  ),
  topic(
    'mug, teapot, vase, bowl, jug, planter, platter, butter dish, beaker, lantern',
    [
      'My clay {it} cracked while drying. What happened?',
      'How do I glaze a {it} without drips?',
      'I would like to throw a {it} for {who}. Is that too ambitious?',
    ],
    [
      'Even walls matter more than thin ones in a {it}.',
      'Wedge the clay about {n} times to drive out the air.',
      'Loose plastic slows the drying so that rim and base shrink together.',
      'Brace your elbows against your body while you centre.',
      'Glaze runs in the kiln, so leave the foot bare.',
      'Score and slip every join, however small it seems.',
      'Cut a practice {it} in half to see what your fingers really did.',
      'Expect to recycle your first {n} attempts, as everyone does.',
      'Pressing the base firmly with a rib prevents the classic curved split.',
    ],
  ),
  topic(
    'ghost story, memoir, sonnet, short play, fable, travel essay, mystery, eulogy, ballad, comic sketch',
    [
      'The middle of my {it} drags. How do I fix that?',
      'I showed my {it} to {who}, who was very polite about it. Now what?',
      'How do I know when a {it} is finished?',
    ],
    [
      'Read the {it} aloud and mark each place where you stumble.',
      'Put it in a drawer for {n} days and come back as a stranger.',
      'The true beginning is often hiding in the third paragraph.',
      'One exact detail does the work of several adjectives.',
      'Readers are right about where it sags and wrong about the cure.',
      'Give every character something to want, however slight.',
      'Try telling the whole {it} in a single sentence to find its spine.',
      'Cut {n} lines as an experiment and see whether you miss them.',
      'Keep the offcuts in a notebook, which makes them easier to part with.',
    ],
  ),
  topic(
    'front crawl, backstroke, breaststroke, tumble turn, flutter kick, racing dive, sculling drill, butterfly, sidestroke, glide',
    [
      'Why does the {it} leave me so out of breath?',
      'I was told by {who} that my {it} is all splash. How do I tidy it?',
      'Which drills help with the {it}?',
    ],
    [
      'In the {it}, a long body line saves more effort than a strong pull.',
      'Breathe out steadily under water so that you only need to breathe in above it.',
      'Swim {n} easy lengths while you think about just one thing.',
      'When the head lifts, the hips sink, and the drag goes up.',
      'Loose ankles make a better kick than powerful thighs.',
      'Short fins let you feel the right position before you can hold it.',
      'Ask someone to watch your {it} from the side of the pool.',
      'Rest for {n} seconds between repeats, before your form falls apart.',
      'Counting strokes per length is an honest measure of progress.',
    ],
  ),
  topic(
    'harbour, orchard, old bridge, still life, portrait, hillside, market stall, lighthouse, meadow, staircase',
    [
      'My watercolour of the {it} turned muddy. What went wrong?',
      'How do I give some depth to my painting of the {it}?',
      'I promised {who} a sketch of the {it}. Where should I start?',
    ],
    [
      'Squint at the {it} until only three or four tones remain.',
      'Let each wash dry for {n} minutes before you go over it.',
      'Two pigments make a clean mix, and a fourth nearly always makes mud.',
      'Distant things are paler and bluer, with softer edges.',
      'Decide early which patches of paper will stay white.',
      'A larger brush than feels comfortable stops you from fiddling.',
      'Draw the gaps around the {it} and the proportions take care of themselves.',
      'Make {n} thumbnails the size of a stamp to settle the layout.',
      'A look in a mirror reveals a lopsided drawing at once.',
    ],
  ),
]

/** Small talk that tops filler up by a few words, when a whole exchange would be too much. */
export const PADDING =
  'I hope that helps. It is a good thing to ask about. Most people find it hard at first. ' +
  'It does get easier with time. There is no need to rush any of it. Small steps tend to work best. ' +
  'You will soon find your own way. A little care goes a long way here. It is fine to make mistakes. ' +
  'They are how most of us learn. Try to enjoy the work as you go. The rest will come in time. ' +
  'You seem to be on the right track. It sounds like a fine way to spend a day. ' +
  'Good habits take a while to form. Once they do they tend to last. That is true of most crafts. ' +
  'No two people do it the same way. What counts is that it works for you. I am glad you asked. ' +
  'It is nice to see such care taken. A fresh look can help a great deal. So can a short break. ' +
  'Each try will teach you a bit more. In the end it all adds up. I wish you the best of luck with it.'
