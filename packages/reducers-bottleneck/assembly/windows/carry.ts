import { addTo } from '../reductions/lanes';
import { COUNT, KEPT } from '../reductions/layout';

function vectorGaps<T>(at: usize): v128 {
  return v128.ne<T>(v128.load(at), v128.load(at));
}

function fourGaps<T>(at: usize): v128 {
  return sizeof<T>() < 8 ? vectorGaps<T>(at) : i16x8.narrow_i32x4_s(vectorGaps<T>(at), vectorGaps<T>(at + 16));
}

function eightGaps<T>(at: usize): v128 {
  return i16x8.narrow_i32x4_s(inline.always(fourGaps<T>(at)), inline.always(fourGaps<T>(at + 4 * sizeof<T>())));
}

/** A bit for each NaN among `count` values, at most 64. It reads up to 15 values further. */
function gapsAmong<T>(at: usize, count: usize): u64 {
  let bits: u64 = 0;
  for (let done: usize = 0; done < count; done += 16, at += 16 * sizeof<T>()) {
    const masks = i8x16.narrow_i16x8_s(
      inline.always(eightGaps<T>(at)),
      inline.always(eightGaps<T>(at + 8 * sizeof<T>())),
    );
    bits |= (<u64>i8x16.bitmask(masks)) << done;
  }
  return bits & (u64.MAX_VALUE >> (64 - count));
}

/** Copies each float over the NaNs that follow it. The place before `KEPT` carries one on to the next chunk. */
export function carry<T>(start: usize, length: usize): void {
  if (load<f64>(COUNT) === 0) store<T>(KEPT - sizeof<T>(), <T>NaN);
  addTo(COUNT, <f64>length);
  memory.copy(KEPT, start, length * sizeof<T>());
  for (let row: usize = 0; row < length; row += 64) {
    let gaps = inline.always(gapsAmong<T>(start + row * sizeof<T>(), min(length - row, 64)));
    for (; gaps; gaps &= gaps - 1) {
      const at = KEPT + (row + <usize>ctz(gaps)) * sizeof<T>();
      store<T>(at, load<T>(at - sizeof<T>()));
    }
  }
  store<T>(KEPT - sizeof<T>(), load<T>(KEPT + (length - 1) * sizeof<T>()));
}
