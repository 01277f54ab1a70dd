import { plainAllocate } from '../column/column.ts';
import type { Allocate, Column } from '../column/column.ts';
import { keepFreedMemory } from '../column/heap.ts';
import { concat } from '../concat.ts';
import type { ConcatOptions } from '../concat.ts';
import { frame } from '../frame/create.ts';
import type { FrameOptions } from '../frame/create.ts';
import { FRAME_METHODS, FrameBase } from '../frame/frame.ts';
import { rangeLabels } from '../labels.ts';
import type { Labels } from '../labels.ts';
import { series } from '../series/create.ts';
import type { SeriesOptions } from '../series/create.ts';
import { SERIES_METHODS, SeriesBase } from '../series/series.ts';
import { gapsColumn } from '../column/gaps.ts';
import type {
  CastSchema,
  CastValue,
  ColumnInput,
  DtypeName,
  Engine,
  Frame,
  FrameData,
  InputValue,
  OpenSchema,
  Series,
  SeriesData,
  ValueOf,
  WithPlugins,
} from '../types.ts';
import type { PlainFunction, Plugin, TypesOf } from './plugin.ts';
import { buildRegistry } from './registry.ts';
import type { Registry } from './registry.ts';

/** How results get an engine's methods. Plugins call `makeSeries` and `makeFrame`, which use these. */
export interface Makers {
  readonly Series: new (column: Column, labels: Labels, name: string | null) => object;
  readonly Frame: new (columns: readonly string[], data: readonly Column[], labels: Labels) => object;
  readonly groupBy: object;
  readonly rolling: object;
}

type ColumnsSchema<Data> = { -readonly [K in keyof Data]: InputValue<Data[K]> };
type RecordsSchema<R> = { -readonly [K in keyof R]-?: ValueOf<R[K]> };

/** What every engine has. Its functions are bound, so they can be destructured. */
export interface EngineCore<P = unknown> extends WithPlugins<P> {
  readonly plugins: readonly Plugin[];
  readonly registry: Registry;
  readonly allocate: Allocate;
  readonly makers: Makers;
  /**
   * A new engine with more plugins; this one is unchanged.
   * @example const mine = engine.use(myPlugin());
   */
  use<const More extends readonly Plugin[]>(...plugins: More): Engine<this['$plugins'] & TypesOf<More>>;
  /**
   * A Series from an array or a typed array, which is copied.
   * @example series([1, null, 3], { dtype: 'int8', name: 'level' })
   */
  series<Input extends ColumnInput, D extends DtypeName<this['$plugins']> = 'category'>(
    values: Input,
    options?: SeriesOptions<D>,
  ): Series<CastValue<D, InputValue<Input>, this['$plugins']>, this['$plugins']>;
  /**
   * A DataFrame from records, or from named columns.
   * @example frame([{ city: 'Oslo', rain: 763 }]); frame({ city: ['Oslo'], rain: [763] })
   */
  frame<R extends object, const D extends Record<string, DtypeName<this['$plugins']>> = Record<never, never>>(
    records: readonly R[],
    options?: FrameOptions<D>,
  ): Frame<CastSchema<RecordsSchema<R>, D, this['$plugins']>, this['$plugins']>;
  frame<
    Data extends Record<string, ColumnInput>,
    const D extends Record<string, DtypeName<this['$plugins']>> = Record<never, never>,
  >(
    columns: Data,
    options?: FrameOptions<D>,
  ): Frame<CastSchema<ColumnsSchema<Data>, D, this['$plugins']>, this['$plugins']>;
  /**
   * Joins series or frames end to end, or with `axis: 1` side by side.
   * @example concat([january, february], { ignoreIndex: true })
   */
  concat(
    parts: readonly (SeriesData | FrameData)[],
    options: ConcatOptions & { axis: 1 },
  ): Frame<OpenSchema, this['$plugins']>;
  concat<Part extends SeriesData>(
    parts: readonly Part[],
    options?: ConcatOptions,
  ): Series<Part['$value'], this['$plugins']>;
  concat<Part extends FrameData>(
    parts: readonly Part[],
    options?: ConcatOptions,
  ): Frame<Part['$schema'], this['$plugins']>;
}

type Callable = (...args: unknown[]) => unknown;

function installMethods(prototype: object, methods: Iterable<readonly [string, PlainFunction]>): void {
  for (const [name, plain] of methods) {
    const value = function (this: unknown, ...args: unknown[]): unknown {
      return (plain as Callable)(this, ...args);
    };
    Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
  }
}

/**
 * Builds an engine from plugins. It has prototypes of its own, so engines never affect each other.
 * @example const bf = createEngine(nanops()); bf.series([1, NaN, 3]).mean();
 */
export function createEngine<const Plugins extends readonly Plugin[]>(...plugins: Plugins): Engine<TypesOf<Plugins>> {
  keepFreedMemory();
  const makers = {
    Series: class Series extends SeriesBase {},
    Frame: class DataFrame extends FrameBase {},
    groupBy: {},
    rolling: {},
  };
  const engine: Record<string, unknown> = { plugins, makers, registry: null, allocate: null };
  engine.use = (...more: Plugin[]) => createEngine(...plugins, ...more);
  const bind = ([name, plain]: [string, PlainFunction]): unknown =>
    (engine[name] = (plain as Callable).bind(null, engine));
  Object.entries({ series, frame, concat }).forEach(bind);
  installMethods(makers.Series.prototype, Object.entries(SERIES_METHODS));
  installMethods(makers.Frame.prototype, Object.entries(FRAME_METHODS));
  for (const maker of [makers.Series, makers.Frame])
    Object.defineProperty(maker.prototype, 'engine', { value: engine });

  const emptySeries = new makers.Series(gapsColumn('float64', 0), rangeLabels(0), null);
  const emptyFrame = new makers.Frame([], [], rangeLabels(0));
  const reserved = {
    series: emptySeries,
    accessors: emptySeries,
    frame: emptyFrame,
    functions: engine,
    constants: engine,
  };
  const registry = buildRegistry(plugins, reserved);
  installMethods(makers.Series.prototype, registry.series);
  installMethods(makers.Frame.prototype, registry.frame);
  installMethods(makers.groupBy, registry.groupBy);
  installMethods(makers.rolling, registry.rolling);
  for (const [name, plain] of registry.accessors) {
    Object.defineProperty(makers.Series.prototype, name, {
      get(): unknown {
        return (plain as Callable)(this);
      },
    });
  }
  [...registry.functions].forEach(bind);
  const allocate = plugins.find((plugin) => plugin.allocator)?.allocator ?? plainAllocate;
  Object.assign(engine, Object.fromEntries(registry.constants), { registry, allocate });
  return Object.freeze(engine) as unknown as Engine<TypesOf<Plugins>>;
}
