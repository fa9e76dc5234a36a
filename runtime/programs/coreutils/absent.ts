/** Programs that a model may reach for and that are not here, each with what to do instead. */
const ADVICE: [names: RegExp, advice: string][] = [
  [/^(python[\d.]+|py)$/, 'This sandbox has one Python, 3.14. Run it as python or python3.'],
  [/^(pytest|flask|uvicorn)$/, 'It is not installed. Run pip install with its name.'],
  [/^(conda|pipenv|pdm|hatch)$/, 'Use pip or uv in this sandbox.'],
  [/^perl$/, "This sandbox has no Perl. Use sed -E -i (with -z to match across lines), awk, or node -e '…'."],
  [
    /^(ruby|php|java|javac|go|cargo|rustc|gcc|g\+\+|cc|clang|dotnet|swift|lua)$/,
    'This sandbox runs only JavaScript, TypeScript, Python and shell scripts, with node, python and bash.',
  ],
  [/^(make|cmake)$/, 'This sandbox has no make. Run the commands of the target directly, or use npm run.'],
  [
    /^(apt|apt-get|dpkg|apk|yum|dnf|brew)$/,
    'This sandbox has no system packages. JavaScript packages come from npm install.',
  ],
  [/^(sudo|su|chown|chgrp)$/, 'This sandbox has one user, who owns every file. Leave it out.'],
  [/^(bun|bunx|deno|corepack|nvm)$/, 'Use node, npm, npx, pnpm or yarn in this sandbox.'],
  [/^(tsx|ts-node)$/, 'node runs TypeScript directly here: node file.ts.'],
  [
    /^(tsc|eslint|prettier|mocha|tape|jest|vitest)$/,
    'It is not installed in this project. Run npm install, or npm install -D with its package.',
  ],
  [
    /^(vi|vim|nvim|nano|emacs|ed|code|open|xdg-open)$/,
    "This sandbox has no editor. Use sed -i, patch, or cat > file <<'EOF'.",
  ],
  [
    /^(ssh|scp|ping|nc|telnet|dig|nslookup|gh|docker|kubectl)$/,
    'This sandbox cannot run it. curl reaches servers started here, on localhost.',
  ],
  [/^(top|htop)$/, 'Use ps, jobs or lsof -i.'],
  [/^(fd|locate)$/, 'Use find, or rg --files.'],
  [/^(ag|ack)$/, 'Use rg or grep -r.'],
  [/^(zip|unzip|bzip2|xz|7z)$/, 'This sandbox has tar and gzip.'],
  [/^rsync$/, 'Use cp -a.'],
  [/^(sqlite3|psql|mysql|redis-cli)$/, 'This sandbox has no database programs.'],
  [/^(man|info)$/, 'Try COMMAND --help, which lists the options that work here.'],
  [/^apply_patch$/, 'Use patch -p1 or git apply with a unified diff.'],
];

export function adviceFor(name: string): string | undefined {
  return ADVICE.find(([names]) => names.test(name))?.[1];
}
