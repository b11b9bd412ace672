# Flares up at little and takes long to cool down; a smile is slow and gone at once. cheerful.yaml explains the keys.
version: 1
default: {attack: 1.2, decay: 3, response: [0.5, 0.1, 0.8, 0.6]}
emotions:
  anger: &touchy {attack: 5, decay: 0.3, response: [0.1, 0.7, 0.3, 1]}
  disgust: *touchy
  contempt: *touchy
