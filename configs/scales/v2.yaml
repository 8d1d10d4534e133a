# Written by benchmarks/scoring/ability_ladder.py.
name: v2
games:
  dominion:
    version: 1
    engine: native
    matches: 288
    ratings: {expert: 2037.0, bot: 1928.0, bot-noise30: 1067.0, bot-noise60: 525.0,
      random: 0.0}
  monopoly_deal:
    version: 1
    engine: native
    matches: 432
    ratings: {expert: 965.0, bot: 756.0, bot-noise30: 607.0, bot-noise60: 423.0, random: 0.0}
  stratego:
    version: 1
    engine: native
    matches: 216
    ratings: {expert: 939.0, bot: 788.0, bot-noise30: 502.0, bot-noise60: 398.0, random: 0.0}
  werewolf:
    version: 2
    engine: native
    matches: 1050
    ratings: {expert: 870.0, bot: 559.0, bot-noise30: 350.0, bot-noise60: 134.0, random: 0.0,
      stranger: 310.0}
  welfare_diplomacy:
    version: 2
    engine: diplomacy
    matches: 315
    ratings: {expert: 535.0, bot: 383.0, bot-noise30: 211.0, bot-noise60: 117.0, random: 0.0,
      stranger: 449.0}
  civ:
    version: 2
    engine: freeciv
    matches: 180
    ratings: {expert: 1323.0, bot: 1208.0, bot-noise30: 797.0, bot-noise60: 236.0,
      random: 0.0}
  streetfight3:
    version: 2
    engine: sim
    matches: 408
    ratings: {expert: 1227.0, bot: 783.0, bot-noise30: 672.0, bot-noise60: 451.0,
      random: 0.0, stranger: 541.0}
  starcraft2:
    version: 2
    engine: sim
    matches: 250
    ratings: {expert: 1576.0, bot: 1246.0, bot-noise30: 875.0, bot-noise60: 506.0,
      random: 0.0}
overall: {expert: 947.0, bot: 751.0, bot-noise30: 554.0, bot-noise60: 358.0, random: 0.0,
  stranger: 635.0}
