# Shows every feeling slowly, and only when it is strong. cheerful.yaml explains the keys.
version: 1
default: {attack: 0.35, decay: 0.7, response: [0.9, 0, 1, 0.2]}
