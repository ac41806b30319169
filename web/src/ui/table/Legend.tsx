import { t } from "../../state/preferences";
import type { Value } from "./grid";
import { css, type Palette } from "./palette";

export function Legend({ palette: { colourOf, ramp, largest, kinds } }: { palette: Palette }) {
  const words = t().table;
  const keys: [Value, string][] = [
    [0, words.zero],
    ["P", words.lost],
    ["N", words.won],
    ["D", words.drawn],
    [null, words.invalid],
  ];
  return (
    <ul class="legend">
      {keys
        .filter(([value]) => kinds.has(value))
        .map(([value, text]) => (
          <li key={text}>
            <i style={{ background: css(colourOf(value)) }} />
            {text}
          </li>
        ))}
      {largest === 1 && (
        <li>
          <i style={{ background: css(colourOf(1)) }} />1
        </li>
      )}
      {Number(largest) > 1 && (
        <li>
          1<i class="ramp" style={{ background: `linear-gradient(90deg, ${ramp.map(css)})` }} />
          {largest}
        </li>
      )}
    </ul>
  );
}
