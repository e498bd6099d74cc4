// Every program of these jobs: an action's pre.js, main.js and post.js, and the tools of an image.
// It writes down what it was given, leaves state and an output, and does what its inputs ask.
const fs = require('fs');
const path = require('path');

const env = process.env;
const stage = path.basename(process.argv[1], '.js');
const name = env.INPUT_NAME || env.NAME;
const kind = process.cwd() === '/github/workspace' ? 'Docker variable' : 'variable';
const say = (line) => fs.writeSync(1, line + '\n');

say(`fact: ${stage} of ${name} in ${process.cwd()} with ${JSON.stringify(process.argv.slice(2))}`);
// Those that are left out come from a shell, or from the way in which the test starts the runner.
for (const key of Object.keys(env).filter((each) => !/^(_|SHLVL|(OLD)?PWD|DOTNET_.*)$/.test(each)).sort()) {
  say(`fact: ${kind} ${key}=${JSON.stringify(env[key]).slice(1, -1)}`);
}
fs.appendFileSync(env.GITHUB_STATE, `${stage}=${name}\nlast<<END\nfrom\n${stage}\nEND\n`);
fs.appendFileSync(env.GITHUB_OUTPUT, `from=${stage} of ${name}\n`);
if (env.INPUT_EXPORT) {
  fs.appendFileSync(env.GITHUB_ENV, `${env.INPUT_EXPORT}_${stage.toUpperCase()}=${name}\n`);
}
if (env.INPUT_PRINT && stage === 'main') {
  say(env.INPUT_PRINT);
}
process.exitCode = env['INPUT_FAIL-IN'] === stage ? 3 : 0;
