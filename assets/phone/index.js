// Pairs the phone, and then films and follows until it is unpaired.

import { say } from "../page/text.js";
import { Camera, cameraFault } from "./camera.js";
import { Motion } from "./motion.js";
import { Outbox } from "./outbox.js";
import { Power } from "./power.js";
import { Remote } from "./remote.js";
import { Refusal, Server, sleep, wordsFor } from "./server.js";
import { drawGrid, element, showClock, showView, write } from "./view.js";

/** @import { View } from "./view.js" */

/** The time between frames while something moves. */
const FRAME_MS = 160;
/** A phone whose frames wait for longer is behind, and takes half as many until it has caught up. */
const MAX_LAG_MS = 3000;
/** The least time between requests for news, and the time after one that failed. */
const NEWS_MS = 120;
const RETRY_MS = 1000;
const TICK_MS = 200;

const video = /** @type {HTMLVideoElement} */ (element("video"));
const [server, camera, motion, power] = [new Server(), new Camera(video), new Motion(), new Power()];
const [outbox, remote] = [new Outbox(server), new Remote(server)];

/** @type {symbol | undefined} Differs each time that the camera is started. The loops end with it. */
let session;
/** @type {View | undefined} */
let view;
/** The server's time less this page's, in seconds. */
let timeOffset = 0;
let isConnected = true;
let cameraTrouble = "";
/** Whether a person has tapped the picture to see it during a game. */
let isPictureWanted = false;

async function start() {
  const button = element("#start");
  button.toggleAttribute("disabled", true);
  // Some browsers grant this only during a tap.
  power.keepAwake();
  // The camera comes first, so that a browser without one does not use the code up.
  const fault = await camera.open().then(() => pair().catch(wordsFor), cameraFault);
  button.toggleAttribute("disabled", false);
  if (fault) return stop(fault);
  [element("#welcome").hidden, element("#filming").hidden] = [true, false];
  session = Symbol();
  film(session);
  follow(session);
}

/** Uses the code in the address, if there is one. A paired phone may well scan its old code again. */
async function pair() {
  const code = location.hash.slice(1);
  try {
    if (code) await server.pair(code);
  } catch (error) {
    if (!(error instanceof Refusal && server.hasToken)) throw error;
    await server.request("view").catch(() => Promise.reject(error));
  }
  history.replaceState(null, "", location.pathname);
  return server.hasToken ? "" : say("phone-scan");
}

/** @param {string} fault */
function stop(fault) {
  session = view = undefined;
  camera.close();
  outbox.clear();
  power.letSleep();
  write("#fault", fault);
  [element("#welcome").hidden, element("#filming").hidden] = [false, true];
  document.body.classList.remove("dark");
}

/** @param {symbol} own */
async function film(own) {
  while (session === own) {
    const pause = sleep(isConnected && outbox.lag > MAX_LAG_MS ? 2 * FRAME_MS : FRAME_MS);
    try {
      if (!document.hidden && (await camera.hasNewPicture()) && session === own) {
        const now = outbox.now();
        if (motion.wants(video, now)) outbox.add(camera.takeJpeg(), now);
        cameraTrouble = "";
      }
    } catch (error) {
      cameraTrouble = cameraFault(error);
    }
    await pause;
  }
}

/** @param {symbol} own */
async function follow(own) {
  let query = "";
  while (session === own) {
    const pause = sleep(NEWS_MS);
    const news = await server.request(`view${query}`).then(JSON.parse).catch(() => undefined);
    isConnected = Boolean(news);
    query = news ? `?after=${news.number}` : "";
    if (news && session === own) {
      timeOffset = news.now - outbox.now() / 1000;
      show(news.view);
    }
    await (news ? pause : sleep(RETRY_MS));
  }
}

/** @param {View} newest */
function show(newest) {
  if (newest.is_playing !== view?.is_playing) isPictureWanted = false;
  view = newest;
  motion.watch(view.grid);
  drawGrid(view, video);
  showView(view);
  remote.show(view.remote);
  tick();
}

function tick() {
  if (!session) return;
  outbox.battery = power.percent;
  const isBehind = outbox.lag > MAX_LAG_MS;
  const link = isConnected ? (isBehind ? "phone-catching-up" : "phone-filming") : "phone-no-connection";
  write("#link", say(link));
  element("#link").classList.toggle("warning", !isConnected);
  write("#power", cameraTrouble || power.warning);
  showClock(view?.remote?.clock, outbox.now() / 1000 + timeOffset);
  document.body.classList.toggle("dark", Boolean(view?.is_playing) && !isPictureWanted);
}

function keepAwake() {
  if (session && !document.hidden) power.keepAwake();
}

server.onUnpaired = (/** @type {Refusal} */ refusal) => stop(refusal.message);
element("#start").onclick = start;
element("#picture").onclick = () => (isPictureWanted = !isPictureWanted);
// The phone was turned.
video.onresize = () => view && drawGrid(view, video);
for (const event of ["visibilitychange", "click"]) document.addEventListener(event, keepAwake);
// A new code that is opened in this tab loads nothing.
addEventListener("hashchange", () => location.reload());
setInterval(tick, TICK_MS);
// After a reload nobody may be there to tap.
if (server.hasToken && !location.hash) start();
