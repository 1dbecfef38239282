import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Runs `body` with a scope, then undoes all that was started in it, newest first. */
export async function withScope(body) {
  const undos = [];
  const scope = {
    defer: (undo) => undos.push(undo),
    folder() {
      const path = mkdtempSync(join(tmpdir(), "passpad-"));
      scope.defer(() => rmSync(path, { recursive: true, force: true, maxRetries: 10 }));
      return path;
    },
  };
  const errors = [];
  let result;
  try {
    result = await body(scope);
  } catch (error) {
    errors.push(error);
  }
  for (const undo of undos.reverse()) {
    try {
      await undo();
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0) throw errors[0];
  return result;
}
