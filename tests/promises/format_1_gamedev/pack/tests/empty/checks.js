module.exports = {timing: {settleMs: 0}, suite: ['P0', 'P1'].map((level) => ({id: level, level, run: () => ({status: 'PASS'})}))};
