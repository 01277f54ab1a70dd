import { checkChoice, checkInteger, checkOptions } from '@blockframe/core/kit';

export interface SampleEventsOptions {
  /** 200,000 by default. */
  rows?: number;
  /** Another seed gives other keys, shapes and values. */
  seed?: number;
  /** `ndjson` gives the JSON documents alone. */
  format?: 'csv' | 'ndjson';
}

/** A whole number from 0 up to the bound. */
type Dice = (bound: number) => number;

function diceFor(seed: number): Dice {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  return (bound) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * bound);
  };
}

const THINGS = 'acorn balloon bucket castle crystal dinosaur egg flower ladder lantern mushroom rocket shell tower';
const TRAITS = 'count size weight level round height score slot angle speed';
const VERBS = 'Drag Find Weigh Stack Count Sort Catch Measure';
const COLOURS = 'red amber green teal blue violet';
const WORLDS = 'CAVES FOREST HARBOUR NONE';
const KINDS = 'Game Activity Assessment Clip';

const HEADER = 'player_id,event_id,session_id,timestamp,event_data,event_count,event_code,game_time,title,type,world\n';
const FIRST_DAY = Date.UTC(2024, 2, 1);
const EVENT_TYPES = 320;
const ROWS_PER_PIECE = 4096;

/** A game's vocabulary: its fields, its kinds of event and its titles. */
function inventGame(dice: Dice): { title: string; events: { id: string; code: number; members(): string }[] }[] {
  const many = <T>(count: number, make: (index: number) => T): T[] => Array.from({ length: count }, (_, i) => make(i));
  const any = (words: string): string => words.split(' ')[dice(words.split(' ').length)];
  // The product of two draws favours the first items, as real use does.
  const popular = <T>(items: readonly T[]): T => items[dice(1 + dice(items.length))];
  const hints = many(300, () =>
    JSON.stringify(`${any(VERBS)} the ${any(COLOURS)} ${any(THINGS)}, then say "voilà" to the ${any(THINGS)}!`),
  );
  const valueKinds: (() => () => string | number | boolean)[] = [
    ...[5, 20, 100, 100, 2500, 300_000].map((bound) => () => () => dice(bound)),
    ...[4, 12, 30].map((size) => () => {
      const labels = many(size, () => `"${any(COLOURS)}_${any(THINGS)}"`);
      return () => popular(labels);
    }),
    () => () => `[${many(dice(6), () => dice(10))}]`,
    () => () => `[${many(dice(3), () => `{"colour":"${any(COLOURS)}","amount":${dice(5)}}`)}]`,
    () => (dice(2) ? () => dice(4) > 0 : () => dice(50_000) / 100),
    () => (dice(4) ? () => dice(1000) : () => `{"row":${dice(4)},"column":${dice(4)}}`),
  ];
  const names = THINGS.split(' ').flatMap((thing) => TRAITS.split(' ').map((trait) => `${thing}_${trait}`));
  const fields = names
    .filter(() => dice(8) > 0)
    .map((name) => ({ name, value: valueKinds[dice(valueKinds.length)]() }));
  const events = many(EVENT_TYPES, (index) => {
    const own = [...new Set([fields[index % fields.length], ...many(dice(5), () => popular(fields))])];
    const [tapped, spoken] = [dice(2) === 0, dice(3) === 0];
    const members = (): string =>
      (tapped ? `"tap":{"x":${dice(1024)},"y":${dice(768)},"screen_width":1024,"screen_height":768},` : '') +
      (spoken ? `"hint":${popular(hints)},"media_type":"audio",` : '') +
      own.map(({ name, value }) => (dice(40) > 0 ? `"${name}":${value()},` : '')).join('');
    return { id: `e${(0x1000000 + dice(2 ** 27)).toString(16)}`, code: 2000 + 10 * dice(240), members };
  });
  return many(40, (index) => ({
    title: `${any(VERBS)} the ${any(THINGS)} ${index + 1},${any(KINDS)},${any(WORLDS)}`,
    events: many(24, () => events[dice(events.length)]),
  }));
}

/**
 * A made-up event log of a children's game, in pieces of whole lines: 11 columns, of which one holds JSON of many
 * shapes. The same options always give the same text.
 * @example await prepare(new Blob([...sampleEvents({ rows: 10_000 })]))
 */
export function* sampleEvents(options: SampleEventsOptions = {}): Generator<string> {
  checkOptions('sampleEvents', options, ['rows', 'seed', 'format']);
  const rows = checkInteger('rows', options.rows ?? 200_000, 0);
  const csv = checkChoice('format', options.format ?? 'csv', ['csv', 'ndjson']) === 'csv';
  const dice = diceFor(checkInteger('seed', options.seed ?? 1));
  const games = inventGame(dice);
  const token = (): string =>
    dice(2 ** 32)
      .toString(16)
      .padStart(8, '0');
  if (csv) yield HEADER;
  let lines: string[] = [];
  let player = token();
  for (let row = 0; row < rows;) {
    if (dice(15) === 0) player = token();
    const game = games[dice(1 + dice(games.length))];
    const session = `s${token()}${token()}`;
    const start = FIRST_DAY + dice(90 * 86_400_000);
    const length = Math.min(1 + dice(80), rows - row);
    for (let count = 1, time = 0; count <= length; count++, row++, time += dice(4000)) {
      const { id, code, members } = game.events[dice(1 + dice(game.events.length))];
      const json = `{${members()}"event_count":${count},"game_time":${time},"event_code":${code}}`;
      const at = new Date(start + time).toISOString();
      lines.push(
        csv
          ? `p${player},${id},${session},${at},"${json.replaceAll('"', '""')}",${count},${code},${time},${game.title}\n`
          : `${json}\n`,
      );
    }
    if (lines.length < ROWS_PER_PIECE && row < rows) continue;
    yield lines.join('');
    lines = [];
  }
}
