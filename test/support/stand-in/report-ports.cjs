// Preloaded into each of the stand-in's Node processes: keeps servers on loopback, and reports their ports.
const { rmSync, writeFileSync } = process.getBuiltinModule('node:fs');
const { Server } = process.getBuiltinModule('node:net');

const { listen } = Server.prototype;
Server.prototype.listen = function (port, ...rest) {
  this.once('listening', () => {
    const marker = `${process.env.STAND_IN_PORTS}/${this.address().port}-${process.pid}`;
    writeFileSync(marker, '');
    this.once('close', () => rmSync(marker, { force: true }));
  });
  return listen.call(this, port, '127.0.0.1', ...rest.filter((value) => typeof value === 'function'));
};

if (process.env.STAND_IN_MODE === 'unkillable') {
  process.kill = process.getBuiltinModule('node:child_process').ChildProcess.prototype.kill = () => true;
}
