import { cpus, loadavg } from 'node:os';

/** Prints what `report` was given, as one markdown table. */
export default class Table {
  rows = [];
  load = loadavg()[0];

  onTestEnd({ annotations }) {
    for (const { type, description } of annotations) if (type === 'row') this.rows.push(description);
  }

  onEnd() {
    const head = ['Measure | Median (range) | Figure | At most | Target', '--- | --- | --- | --- | ---'];
    console.log(`\n${[...head, ...this.rows].map((row) => `| ${row} |`).join('\n')}`);
    console.log(`\n${cpus().length} cores of ${cpus()[0].model}; load ${this.load.toFixed(1)} at the start.`);
  }
}
