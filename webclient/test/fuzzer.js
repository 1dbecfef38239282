import { test } from "node:test";

const { PASSPAD_FUZZ: chosen, PASSPAD_FUZZ_SECONDS: seconds } = process.env;
const briefRuns = 300;
const longest = 4096;
const awkward = ["null", "[]", "{}", "-1", "1e999", '""', '{"toString":0}', "%", "\\", "\r\n", "$&", "\ud800"];

function mutate(text, samples, below) {
  const pick = (list) => list[below(list.length)];
  const part = (whole) => whole.slice(below(whole.length)).slice(0, below(40));
  const insert = pick([
    () => "",
    () => String.fromCharCode(below(256)),
    () => pick(awkward),
    () => part(pick(samples)),
  ]);
  // Half of the changes replace a whole word or number, which leaves JSON well-formed.
  const word = below(2) ? pick([...text.matchAll(/"[^"]*"|[\w.-]+/g)]) : undefined;
  const [at, length] = word ? [word.index, word[0].length] : [below(text.length + 1), below(3)];
  return (text.slice(0, at) + insert() + text.slice(at + length)).slice(0, longest);
}

/**
 * Runs `check` on the samples, and on random changes of them. As a test it is brief and always the same.
 * scripts/fuzz names one target, which then runs for a time from a new seed.
 */
export function fuzz(name, samples, check) {
  if (chosen && chosen !== name) return;
  test(`fuzz: ${name}`, (t) => {
    let seed = chosen ? 1 + (Date.now() % 1e9) : 1;
    function below(limit) {
      seed = (seed * 48271) % 2147483647;
      return seed % Math.max(limit, 1);
    }
    const until = Date.now() + 1000 * seconds;
    let runs = 0;
    for (; chosen ? Date.now() < until : runs < briefRuns; runs++) {
      let text = samples[runs % samples.length];
      for (let changes = runs < samples.length ? 0 : 1 + below(6); changes > 0; changes--) {
        text = mutate(text, samples, below);
      }
      try {
        check(text);
      } catch (cause) {
        throw new Error(`${JSON.stringify(text)}: ${cause.message}`, { cause });
      }
    }
    if (chosen) t.diagnostic(`execs: ${runs}`);
  });
}
