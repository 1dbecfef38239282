import assert from "node:assert/strict";
import { test } from "node:test";
import * as sdk from "../src/sdk";

test("the SDK exports what it has promised, and no more", () => {
  const promised = [
    ...["Client", "TouchControls", "noStatus"],
    ...["atRest", "press", "tilt", "merge"],
    ...["defaultKeyMap", "isBindable", "parseKeyMap", "rebind"],
    ...["PadSetup", "connectedPads", "parsePadLayout"],
  ];
  assert.deepEqual(Object.keys(sdk).sort(), promised.sort());
});
