import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { eventually } from "./wait.mjs";

/** A scope's `close` undoes all that was started in it, newest first, and then throws the first error, if any. */
export function openScope() {
  const undos = [];
  const scope = {
    defer: (undo) => undos.push(undo),
    folder() {
      const path = mkdtempSync(join(tmpdir(), "passpad-"));
      // A program's children may still write there for a moment after it has ended.
      scope.defer(() => eventually(() => rmSync(path, { recursive: true, force: true })));
      return path;
    },
    async close() {
      const errors = [];
      for (const undo of undos.splice(0).reverse()) {
        try {
          await undo();
        } catch (error) {
          errors.push(error);
        }
      }
      if (errors.length > 0) throw errors[0];
    },
  };
  return scope;
}

/** Runs `body` with a scope, and then closes it. The body's own error comes first. */
export async function withScope(body) {
  const scope = openScope();
  let result;
  try {
    result = await body(scope);
  } catch (error) {
    await scope.close().catch(() => {});
    throw error;
  }
  await scope.close();
  return result;
}
