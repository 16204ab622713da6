extensions: [./standup.ts]

features:
  standup: { channel: C0TEAM, minutes: 30 }
