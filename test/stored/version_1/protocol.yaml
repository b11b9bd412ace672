version: 1
seed: 7
simulated: true
participants: [S01]
questions:
  which: {text: Which one, choice: [happiness, anger]}
phases:
  test: {presenters: robot, stimuli: [happiness, anger], ask: which}
