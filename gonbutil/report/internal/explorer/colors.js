// coloring gives each node a color by an attribute, or by its side if there is none. The keys are the legend's colors and words.
function coloring(network, attribute) {
  if (!attribute) return { colors: network.sides.map((side) => network.palette[side]), keys: [] };
  const { name, codes, values, colored } = attribute;
  const numbers = values.map((value) => (value.trim() ? Number(value) : NaN));
  const sorted = codes.map((code) => numbers[code]).filter(Number.isFinite).sort((a, b) => a - b);
  const measured = name !== "community" && values.length > network.palette.length + 1 && values.every((value, code) => !value || Number.isFinite(numbers[code]));

  let keys = colored.map((code, i) => [network.palette[i], values[code]]);
  let colorOf = (code) => network.palette[colored.indexOf(code)];
  if (measured) {
    // A quantity runs along the ramp, with as many nodes in each step.
    const starts = network.ramp.map((_, step) => sorted[Math.floor((step * sorted.length) / network.ramp.length)]);
    keys = starts.flatMap((start, step) => (start === starts[step + 1] ? [] : [[network.ramp[step], `from ${count(start)}`]]));
    colorOf = (code) => network.ramp[starts.findLastIndex((start) => start <= numbers[code])];
  }
  const colors = codes.map((code) => colorOf(code) ?? GRAY);
  return { colors, keys: colors.includes(GRAY) ? [...keys, [GRAY, "other"]] : keys };
}
