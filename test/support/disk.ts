import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { filesFrom } from './files';

const made = [];

/** A real folder that holds these files, given as changes or as `{ path: text }`. */
export function makeFolder(files = []) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tabwright-')));
  made.push(root);
  for (const { path, node } of Array.isArray(files) ? files : filesFrom(files)) {
    const place = join(root, path);
    fs.mkdirSync(node.kind === 'folder' ? place : dirname(place), { recursive: true });
    if (node.kind === 'symlink') fs.symlinkSync(node.target, place);
    if (node.kind === 'file') fs.writeFileSync(place, node.bytes, { mode: node.executable ? 0o755 : 0o644 });
  }
  return root;
}

/** For `afterAll`. */
export function removeFolders() {
  for (const root of made.splice(0)) fs.rmSync(root, { recursive: true, force: true });
}

/** Each file and link below a folder, in a form that compares exactly and reads well in a failure. */
export function snapshot(root, folder = '') {
  const all = {};
  for (const entry of fs.readdirSync(join(root, folder), { withFileTypes: true })) {
    const path = folder + entry.name;
    const place = join(root, path);
    if (entry.isDirectory()) Object.assign(all, snapshot(root, `${path}/`));
    else if (entry.isSymbolicLink()) all[path] = `-> ${fs.readlinkSync(place)}`;
    else
      all[path] = (fs.statSync(place).mode & 0o100 ? '(executable) ' : '') + fs.readFileSync(place, 'latin1');
  }
  return all;
}
