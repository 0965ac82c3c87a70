// The phone's rear camera, which is opened again whenever the system has taken it away.

import { say } from "../page/text.js";

/** The longer side of a frame. More would only heat the phone. */
const MAX_PIXELS = 1280;
const JPEG_QUALITY = 0.7;
/** A video that shows no new picture for this long has stopped. */
const STALL_MS = 3000;

/** @type {Record<string, string>} */
const FAULTS = {
  NotAllowedError: "phone-camera-forbidden",
  NotFoundError: "phone-camera-missing",
  NotReadableError: "phone-camera-busy",
};

/** @param {unknown} error */
export function cameraFault(error) {
  const known = error instanceof Error && FAULTS[error.name];
  return say(known || "phone-camera-fails");
}

export class Camera {
  #canvas = document.createElement("canvas");
  /** @type {MediaStream | undefined} */
  #stream;
  /** The video's time, and since when it has been that. */
  #progress = { time: 0, since: 0 };

  /** @param {HTMLVideoElement} video */
  constructor(video) {
    this.video = video;
  }

  async open() {
    this.close();
    this.#progress.since = performance.now();
    const size = { width: { ideal: MAX_PIXELS }, height: { ideal: 720 } };
    const video = { facingMode: "environment", frameRate: { ideal: 15 }, ...size };
    this.video.srcObject = this.#stream = await navigator.mediaDevices.getUserMedia({ video });
    this.#progress.since = performance.now();
    this.#play();
  }

  close() {
    for (const track of this.#stream?.getTracks() ?? []) track.stop();
  }

  /** If it does not play, it stalls and is opened again. */
  #play() {
    this.video.play().catch(() => {});
  }

  /** Whether the video shows a new picture. A frozen one must not be sent as if it were the board now. */
  async hasNewPicture() {
    const [track] = this.#stream?.getVideoTracks() ?? [];
    const isLive = track?.readyState === "live" && !track.muted;
    const { currentTime, paused, readyState } = this.video;
    if (isLive && readyState >= this.video.HAVE_CURRENT_DATA && currentTime !== this.#progress.time) {
      this.#progress = { time: currentTime, since: performance.now() };
      return true;
    }
    if (performance.now() - this.#progress.since > STALL_MS) await this.open();
    else if (paused) this.#play();
    return false;
  }

  /** The picture as a JPEG. `toBlob` would wait until the browser is idle, which can take seconds. */
  takeJpeg() {
    const { videoWidth, videoHeight } = this.video;
    const scale = Math.min(1, MAX_PIXELS / Math.max(videoWidth, videoHeight));
    const [width, height] = [Math.round(videoWidth * scale), Math.round(videoHeight * scale)];
    if (width !== this.#canvas.width || height !== this.#canvas.height) Object.assign(this.#canvas, { width, height });
    this.#canvas.getContext("2d", { alpha: false })?.drawImage(this.video, 0, 0, width, height);
    const text = atob(this.#canvas.toDataURL("image/jpeg", JPEG_QUALITY).split(",")[1] ?? "");
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    return bytes;
  }
}
