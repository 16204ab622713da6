extensions: [./borrow.ts]

features:
  borrow: { things: [projector, van] }
