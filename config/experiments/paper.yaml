# The protocol of the HEFES paper (Mazzei and others, 2012, section III). Copy it, and put in your own codes.
# The paper gives the phases, the six expressions, the presenters and the sizes of the groups. The timing, the wording,
# the practice and the number of head turns are ours. docs/experiments.md explains every key.
version: 1
title: Recognising and imitating expressions
seed: 2012

participants:  # codes, never names. Add new ones at the end of their group.
  ASD: [A01, A02, A03, A04, A05]
  control: [C01, C02, C03, C04, C05, C06, C07, C08, C09, C10, C11, C12, C13, C14, C15]

stimuli:  # beside these, every expression of the library is one. Left and right are the face's own.
  look_left:
    expression: head_yaw=0.5 + eye_yaw=0.2
    prompt: Turn your head to the toy on your left
  look_right:
    expression: head_yaw=-0.5 + eye_yaw=-0.2
    prompt: Turn your head to the toy on your right

questions:
  recognise:
    text: How does this face feel?
    choice: {happiness: Happy, anger: Angry, sadness: Sad, disgust: Disgusted, fear: Afraid, surprise: Surprised}
    shuffle: true
  label:
    text: Ask the child to name the feeling. Was the name right?
    score: [correct, wrong]
  imitate:
    text: Ask the child to make the same face. Was it imitated?
    score: [correct, partly, wrong]
  follow:
    text: Did the child look at the toy?
    score: [followed, did not follow]

timing: {gap: [1, 2], attack: 0.6, hold: response, release: 0.6}

phases:
  practice:
    practice: true
    instructions: You will see a face. Touch the word that says how it feels.
    presenters: [robot]
    stimuli: [happiness, sadness]
    ask: [recognise]
  expressions:
    instructions: Look at the face. Tell us how it feels, and then make the same face.
    presenters: [robot, person]  # the robot first and then the psychologist, as in the paper
    stimuli: [happiness, anger, sadness, disgust, fear, surprise]
    ask: [recognise, label, imitate]
  shared attention:
    note: Put a toy on each side of the robot, and wait until the child looks at its face.
    presenters: [robot]
    stimuli: [look_left, look_right]
    repeats: 2
    order: shuffled
    timing: {attack: 1.0, release: 1.0}
    ask: [follow]
  free play:
    note: Drive the face with the pad, and follow the child's lead.
    presenters: [robot]
    free_play: 300
