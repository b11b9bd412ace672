# Other looks for the default head. There is one identity for each ancestry and person, such as asian-older-man.
# Each takes `everyone`, then its ancestry, then its person, then its entry under `own`. Targets add up; all else is
# replaced. Targets are MakeHuman's, with `*` for both sides. Colours are sRGB.
version: 1

everyone:
  targets: {eyes/*-eye-scale-incr: 0.3, eyes/*-eye-height2-incr: 0.2, eyes/*-eye-bag-decr: 0.3, mouth/mouth-angles-up: 0.35}

ancestries:
  african:
    source: african
    targets: {mouth/mouth-lowerlip-height-decr: 0.3, mouth/mouth-scale-depth-decr: 0.15}
    skin: [0.58, 0.39, 0.285]
    lips: [0.49, 0.27, 0.25]
    iris: [0.33, 0.19, 0.10]
    brows: [0.13, 0.09, 0.075]
    hair: [0.17, 0.125, 0.11]
  asian:
    source: asian
    targets: {eyes/*-eye-height2-incr: 0.3, eyes/*-eye-scale-incr: 0.15, mouth/mouth-lowerlip-height-decr: 0.15}
    skin: [0.91, 0.735, 0.605]
    lips: [0.78, 0.48, 0.44]
    iris: [0.31, 0.19, 0.11]
    brows: [0.19, 0.145, 0.125]
    hair: [0.19, 0.16, 0.155]
  european:
    source: caucasian
    skin: [0.94, 0.765, 0.67]
    lips: [0.80, 0.49, 0.48]
    iris: [0.34, 0.50, 0.64]
    brows: [0.36, 0.25, 0.17]
    hair: [0.46, 0.32, 0.21]

people:
  woman:
    sex: female
    age: young
    targets: &slender {head/head-oval: 0.4, chin/chin-width-decr: 0.2, chin/chin-bones-decr: 0.3,
                       neck/neck-scale-horiz-decr: 0.3, cheek/*-cheek-bones-incr: 0.2}
    style: bun
    shirt: [0.55, 0.22, 0.24]
  man:
    sex: male
    age: young
    targets: &broad {head/head-oval: 0.2, chin/chin-width-incr: 0.15, neck/neck-scale-horiz-decr: 0.2,
                     head/head-scale-horiz-incr: 0.12, mouth/mouth-angles-up: 0.1}
    style: swept
    shirt: [0.24, 0.33, 0.27]
    brow_width: 1.45
    lashes: 0.55
    lip_colour: 0.6
    stubble: 0.16
  older-woman:
    sex: female
    age: old
    targets: {<<: *slender, mouth/mouth-angles-up: 0.3, eyes/*-eye-height2-incr: 0.15}
    style: bun
    hair: [0.80, 0.79, 0.78]
    brows: [0.46, 0.42, 0.39]
    shirt: [0.38, 0.29, 0.47]
    lashes: 0.7
    lip_colour: 0.85
    lines: 0.5
  older-man:
    sex: male
    age: old
    targets: {<<: *broad, mouth/mouth-angles-up: 0.3}
    style: swept
    hair: [0.72, 0.72, 0.72]
    brows: [0.48, 0.46, 0.44]
    shirt: [0.36, 0.29, 0.23]
    brow_width: 1.45
    lashes: 0.45
    lip_colour: 0.5
    stubble: 0.08
    lines: 0.55
  girl:
    sex: female
    age: child
    targets: &young {head/head-age-decr: 0.35, head/head-round: 0.15, mouth/mouth-angles-up: 0.3,
                     cheek/*-cheek-volume-incr: 0.2, neck/neck-scale-horiz-decr: 0.2}
    style: bunches
    shirt: [0.86, 0.62, 0.22]
    brow_width: 0.85
    lashes: 0.75
    lip_colour: 0.8
  boy:
    sex: male
    age: child
    targets: *young
    style: fringe
    shirt: [0.22, 0.45, 0.66]
    lashes: 0.6
    lip_colour: 0.7

own:
  african-woman: {style: curls, shirt: [0.80, 0.55, 0.18]}
  african-man: {style: cropped}
  african-older-woman: {style: curls, hair: [0.66, 0.65, 0.64], brows: [0.24, 0.21, 0.19]}
  african-older-man: {style: cropped, hair: [0.62, 0.61, 0.60], brows: [0.30, 0.28, 0.27]}
  african-girl: {style: puffs, shirt: [0.78, 0.33, 0.42]}
  african-boy: {style: cropped}
  asian-woman: {style: bob}
  asian-man: {shirt: [0.25, 0.28, 0.36]}
  european-woman: {hair: [0.80, 0.64, 0.42], brows: [0.48, 0.35, 0.23], shirt: [0.20, 0.42, 0.42]}
  european-older-woman: {style: bob}
  european-girl: {hair: [0.72, 0.40, 0.20], brows: [0.55, 0.33, 0.19], iris: [0.38, 0.52, 0.36], shirt: [0.33, 0.55, 0.42]}
  european-boy: {hair: [0.68, 0.52, 0.32], brows: [0.48, 0.35, 0.23]}
