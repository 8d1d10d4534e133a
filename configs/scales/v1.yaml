# Written by benchmarks/scoring/ability_ladder.py.
name: v1
games:
  dominion:
    version: 1
    engine: native
    matches: 802
    ratings: {bot: 1900.0, bot-noise30: 1226.0, bot-noise60: 517.0, random: 0.0}
  monopoly_deal:
    version: 1
    engine: native
    matches: 802
    ratings: {bot: 826.0, bot-noise30: 643.0, bot-noise60: 392.0, random: 0.0}
  stratego:
    version: 1
    engine: native
    matches: 802
    ratings: {bot: 1233.0, bot-noise30: 916.0, bot-noise60: 696.0, random: 0.0}
  werewolf:
    version: 2
    engine: native
    matches: 700
    ratings: {bot: 291.0, bot-noise30: 179.0, bot-noise60: 75.0, random: 0.0}
  welfare_diplomacy:
    version: 2
    engine: diplomacy
    matches: 264
    ratings: {bot: 539.0, bot-noise30: 392.0, bot-noise60: 216.0, random: 0.0}
  civ:
    version: 2
    engine: freeciv
    matches: 24
    ratings: {bot: 1080.0, bot-noise30: 587.0, bot-noise60: 164.0, random: 0.0}
  streetfight3:
    version: 2
    engine: sim
    matches: 700
    ratings: {bot: 727.0, bot-noise30: 534.0, bot-noise60: 318.0, random: 0.0}
  starcraft2:
    version: 2
    engine: sim
    matches: 240
    ratings: {bot: 1444.0, bot-noise30: 953.0, bot-noise60: 737.0, random: 0.0}
overall: {bot: 608.0, bot-noise30: 450.0, bot-noise60: 251.0, random: 0.0}
earlier:
  name: v1
  games:
    dominion:
      version: 1
      engine: native
      matches: 802
      ratings: {bot: 1900.0, bot-noise30: 1226.0, bot-noise60: 517.0, random: 0.0}
    monopoly_deal:
      version: 1
      engine: native
      matches: 802
      ratings: {bot: 826.0, bot-noise30: 643.0, bot-noise60: 392.0, random: 0.0}
    stratego:
      version: 1
      engine: native
      matches: 802
      ratings: {bot: 1233.0, bot-noise30: 916.0, bot-noise60: 696.0, random: 0.0}
    werewolf:
      version: 1
      engine: native
      matches: 802
      ratings: {bot: 315.0, bot-noise30: 188.0, bot-noise60: 62.0, random: 0.0}
    welfare_diplomacy:
      version: 1
      engine: diplomacy
      matches: 820
      ratings: {bot: 611.0, bot-noise30: 381.0, bot-noise60: 189.0, random: 0.0}
    civ:
      version: 1
      engine: freeciv
      matches: 80
      ratings: {bot: 857.0, bot-noise30: 522.0, bot-noise60: 277.0, random: 0.0}
    streetfight3:
      version: 1
      engine: sim
      matches: 808
      ratings: {bot: 681.0, bot-noise30: 365.0, bot-noise60: 202.0, random: 0.0}
    starcraft2:
      version: 1
      engine: sim
      matches: 800
      ratings: {bot: 700.0, bot-noise30: 399.0, bot-noise60: 155.0, random: 0.0}
  overall: {bot: 689.0, bot-noise30: 447.0, bot-noise60: 241.0, random: 0.0}
