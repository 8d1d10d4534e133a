// Screenshots, and where two of them differ. An area is [left, top, width, height], in fractions of the picture.
const { inflateSync } = require('zlib');

const PLAINLY = 16; // Of 255, in any of red, green and blue.
const WHOLE = [0, 0, 1, 1];

function paeth(left, above, corner) {
  const [a, b, c] = [Math.abs(above - corner), Math.abs(left - corner), Math.abs(left + above - 2 * corner)];
  return a <= b && a <= c ? left : b <= c ? above : corner;
}

// Chromium's PNGs have 8 bits to a channel, and are not interlaced.
function decode(png) {
  const [width, height, channels] = [png.readUInt32BE(16), png.readUInt32BE(20), png[25] === 6 ? 4 : 3];
  const chunks = [];
  for (let at = 8; at < png.length; at += 12 + png.readUInt32BE(at)) {
    if (png.toString('latin1', at + 4, at + 8) === 'IDAT') chunks.push(png.subarray(at + 8, at + 8 + png.readUInt32BE(at)));
  }
  const stride = 1 + width * channels;
  const bytes = Buffer.concat([Buffer.alloc(stride), inflateSync(Buffer.concat(chunks))]);
  for (let row = stride; row < bytes.length; row += stride) {
    const filter = bytes[row];
    for (let at = row + 1; filter && at < row + stride; at++) {
      const [above, inside] = [bytes[at - stride], at > row + channels];
      if (filter === 2) bytes[at] += above;
      else {
        const left = inside ? bytes[at - channels] : 0;
        bytes[at] += filter === 1 ? left : filter === 3 ? (left + above) >> 1 : paeth(left, above, inside ? bytes[at - stride - channels] : 0);
      }
    }
  }
  return { width, height, bytes, channels, stride };
}

// What the window shows in `box`, which is in pixels and holds how far the page is scrolled.
async function screenshot(browser, box) {
  const [scrollX, scrollY] = box.scroll;
  const clip = { x: Math.round(box.x + scrollX), y: Math.round(box.y + scrollY), width: Math.round(box.width), height: Math.round(box.height), scale: 1 };
  const { data } = await browser.cdp.send('Page.captureScreenshot', { clip, optimizeForSpeed: true });
  const { width, height, bytes, channels, stride } = decode(Buffer.from(data, 'base64'));
  const at = (x, y) => (1 + Math.floor(y * height)) * stride + 1 + Math.floor(x * width) * channels;
  return { width, height, bytes, at };
}

// A set of points of a picture.
class Patch {
  constructor(points, among) {
    this.points = points;
    this.share = points.length / among;
  }

  get x() { return this.points.reduce((sum, [x]) => sum + x, 0) / this.points.length; }

  get y() { return this.points.reduce((sum, [, y]) => sum + y, 0) / this.points.length; }
}

function gap(a, b, x, y, dx = 0, dy = 0) {
  const [i, j] = [a.at(x, y), b.at(x + dx, y + dy)];
  return Math.max(Math.abs(a.bytes[i] - b.bytes[j]), Math.abs(a.bytes[i + 1] - b.bytes[j + 1]), Math.abs(a.bytes[i + 2] - b.bytes[j + 2]));
}

// The points of `area` that pass `test`, on a grid of at most 250 by 250.
function where(picture, [left, top, width, height], test) {
  const [columns, rows] = [width * picture.width, height * picture.height].map((pixels) => Math.min(250, Math.ceil(pixels)));
  const points = [];
  for (let row = 0.5; row < rows; row++) {
    for (let column = 0.5; column < columns; column++) {
      const [x, y] = [left + (width * column) / columns, top + (height * row) / rows];
      if (test(x, y)) points.push([x, y]);
    }
  }
  return new Patch(points, columns * rows);
}

// Where in `area` the picture `a` differs plainly from every one of `others`.
const unlike = (a, others, area = WHOLE) => where(a, area, (x, y) => others.every((b) => gap(a, b, x, y) > PLAINLY));

// Where `area` of a picture differs plainly from the area of that size at `[left, top]`.
const unlikeElsewhere = (a, area, [left, top]) => where(a, area, (x, y) => gap(a, a, x, y, left - area[0], top - area[1]) > PLAINLY);

// How far apart two pictures are at the points of `patch`.
const distance = (a, b, patch) => patch.points.reduce((sum, [x, y]) => sum + gap(a, b, x, y), 0);

module.exports = { screenshot, unlike, unlikeElsewhere, distance };
