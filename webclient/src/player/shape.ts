// Each size of one source is rounded to even, so their shapes differ by up to this share.
const rounding = 0.02;

/** The shape, as width over height, to show a picture in. It stays as it was unless the source's own has changed. */
export function nextShape(shown: number, width: number, height: number): number {
  if (width === 0 || height === 0) return shown;
  return Math.abs(shown / (width / height) - 1) <= rounding ? shown : width / height;
}

/** Keeps the picture's edges still while its resolution steps. */
export function holdShape(video: HTMLVideoElement): void {
  let shape = 0;
  video.addEventListener("resize", () => {
    shape = nextShape(shape, video.videoWidth, video.videoHeight);
    if (shape > 0) video.style.setProperty("--shape", String(shape));
  });
}
