import { find } from "./dom";

/** Lets the guest give a name. `onSave` gets it trimmed; it may be empty. */
export function offerNameDialog(current: () => string, onSave: (name: string) => void): void {
  const dialog = find<HTMLDialogElement>("#name-dialog");
  const field = find<HTMLInputElement>("#name");
  const opener = find("#name-button");
  opener.onclick = () => {
    field.value = current();
    dialog.showModal();
  };
  find("#name-cancel").onclick = () => dialog.close();
  find("#name-form").onsubmit = () => onSave(field.value.trim());
  // The keys belong to the game again.
  dialog.onclose = () => opener.blur();
}
