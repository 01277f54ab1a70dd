import { readArrow, readCsv, readParquet } from 'blockframe';

function isEvalRefused() {
  try {
    return new Function('return false')();
  } catch {
    return true;
  }
}

async function results() {
  const df = readCsv('id,data\n1,"{""level"":3}"\n2,"{""level"":5}"\n').unpackJson('data').optimize();
  return {
    evalRefused: isEvalRefused(),
    dtypes: df.dtypes,
    mean: df.col('data.level').mean(),
    rolling: df.col('data.level').rolling(2).sum().get(1),
    applied: df.apply((row) => row.id + row['data.level'], { axis: 1 }).toArray(),
    parquet: (await readParquet(await df.toParquet())).equals(df),
    arrow: (await readArrow(await df.toArrow())).equals(df),
  };
}

const output = document.createElement('output');
output.textContent = JSON.stringify(await results().catch((error) => error.stack));
document.body.append(output);
