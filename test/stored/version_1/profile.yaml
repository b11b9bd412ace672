version: 1
default: {attack: 1.2, decay: 3, response: [0.5, 0.1, 0.8, 0.6]}
emotions:
  anger: {attack: 5, decay: 0.3}
