import { padKeysQuestion } from "../logic/questions";
import { recheckProblems } from "../problem-store";
import { store } from "../room-store";
import { changeSettings } from "../settings-store";
import { agreeForThisSource } from "../sheets/question-sheet";

/** Reports whether the change was made. Keys that would reach a whole screen wait for the streamer's yes. */
export async function setPadMode(pads: "auto" | "keys"): Promise<boolean> {
  const mustAsk = pads === "keys" && store.room.value?.source.whole_screen;
  if (mustAsk && !(await agreeForThisSource(padKeysQuestion))) return false;
  const outcome = await changeSettings({ pads });
  recheckProblems(); // only controllers need a driver
  return outcome !== "refused";
}
