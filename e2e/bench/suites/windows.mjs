import { cachePath, ROOT } from "../../rig/paths.mjs";
import { run } from "../../rig/process.mjs";
import { withScope } from "../../rig/scope.mjs";
import { EXE, startWine } from "../../rig/wine.mjs";
import { atLeast, detail, figure } from "../figures.mjs";
import { alternate } from "../rounds.mjs";

export const title = "Windows: the encoder on one core, under Wine";

/** The doctor's own test of the encoder is what runs, and it takes this long at each size. */
export const defaults = { runs: 7, seconds: 0.5 };

const bundled = () => cachePath("passpad-bundled.exe");

export async function build() {
  await run("make", ["-C", ROOT, "windows"]);
  await run(`${ROOT}/scripts/for-windows`, ["go", "-C", ROOT, "build", "-o", bundled(), "./cmd/passpad"]);
}

async function encodeRates(wine, exe) {
  const { stdout, stderr } = await wine.run(exe, "doctor", "--listen", "127.0.0.1:0", "--console", "127.0.0.1:0");
  const rates = stdout.match(/(\d+) frames a second at 720p and (\d+) at 1080p/);
  if (!rates) throw new Error(`${exe} did not time its encoder:\n${stdout}${stderr}`);
  return { "720p": Number(rates[1]), "1080p": Number(rates[2]) };
}

export const measure = ({ runs }) =>
  withScope(async (scope) => {
    const wine = await startWine(scope);
    const { results, middle } = await alternate(runs, {
      exe: () => encodeRates(wine, EXE),
      bundled: () => encodeRates(wine, bundled()),
    });
    const figures = ["720p", "1080p"].flatMap((size) => [
      figure(`Frames a second at ${size}`, middle("exe", size)),
      detail(
        figure(`At ${size}, ÷ a build without extlib`, middle("exe", size) / middle("bundled", size), atLeast(2.5)),
      ),
    ]);
    return { figures, results };
  });
