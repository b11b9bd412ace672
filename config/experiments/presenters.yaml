# Does a body matter? The robot, the avatar, and the avatar limited to what the robot can show, in balanced order.
version: 1
title: Robot and avatar compared
seed: 1
admit: [blinks]

participants: [P01, P02, P03, P04, P05, P06]

questions:
  emotion:
    text: Which feeling did the face show?
    choice: [happiness, anger, sadness, disgust, fear, surprise]
    timeout: 15
  strength:
    text: How strong was it?
    rating: [1, 5]
    labels: {1: very weak, 5: very strong}

timing: {gap: [1, 2], attack: 0.5, hold: 2, release: 0.5, ask_from: offset}

phases:
  practice:
    practice: true
    feedback: true
    instructions: A face will show a feeling. Afterwards, choose which one it was.
    presenters: [avatar]
    stimuli: [happiness, anger]
    ask: [emotion, strength]
    pace: timed
  test:
    instructions: Now the same again, with more faces.
    presenters: [robot, avatar, matched_avatar]
    presenter_order: counterbalanced
    stimuli: [happiness, anger, sadness, disgust, fear, surprise]
    intensities: [0.5, 1]
    order: shuffled
    ask: [emotion, strength]
    pace: timed
