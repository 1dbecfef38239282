import { useLayoutEffect } from "preact/hooks";
import { Button, toast } from "../../common/ui";
import type { Question } from "../logic/questions";
import { store } from "../room-store";
import { Sheet } from "./sheet";
import { openSheet, useCloseSheet } from "./stack";

/** Gives true for the question's `action`, false for its `without`, and undefined if it is cancelled. */
export function choose(question: Question): Promise<boolean | undefined> {
  return new Promise((answer) => openSheet(<QuestionSheet {...question} onAnswer={answer} />));
}

export async function agreeTo(question: Question): Promise<boolean> {
  return (await choose(question)) === true;
}

/** For a question that describes what is shared. The yes does not count if that has changed while it was open. */
export async function agreeForThisSource(question: Question): Promise<boolean> {
  const asked = store.room.value?.source.id;
  if (!(await agreeTo(question))) return false;
  if (store.room.value?.source.id === asked) return true;
  toast("refused", "You share something else now, so nothing was changed. Try again.");
  return false;
}

/** The focus starts on Cancel, so that a stray Enter agrees to nothing. */
function QuestionSheet({ title, text, action, without, onAnswer }: Question & { onAnswer(yes?: boolean): void }) {
  const close = useCloseSheet();
  // However the sheet closes, that cancels. Only the first answer counts.
  useLayoutEffect(() => () => onAnswer(), [onAnswer]);
  function answer(yes: boolean) {
    onAnswer(yes);
    close();
  }
  return (
    <Sheet title={title} kind="question" focus=".actions button">
      <p>{text}</p>
      <div class="actions">
        <Button label="Cancel" onClick={close} />
        {without && <Button label={without} onClick={() => answer(false)} />}
        <Button label={action} class="risky" onClick={() => answer(true)} />
      </div>
    </Sheet>
  );
}
