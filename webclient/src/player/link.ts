/** The room code in a fragment, a whole pasted link or typed text. The host forgives case and dashes. */
export function codeIn(text: string): string {
  const code = text.slice(text.indexOf("#") + 1);
  try {
    return decodeURIComponent(code).trim();
  } catch {
    return code.trim();
  }
}
