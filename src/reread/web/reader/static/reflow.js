// A PDF's paragraph with maths is a picture. Where it is wider than the column, it is cut at the
// spaces between its words, and the words wrap at the size of the text. Sizes are in its pixels.
const TYPE = 20;
const WORD_SPACE = 5;
const COLUMN_SPACE = 2 * TYPE;
const INDENT = 4 * TYPE;
const INK = 190;

// Return each [start, end) of positions with ink that no gap of `space` or more divides.
function runs(ink, space) {
  const found = [];
  ink.forEach((amount, place) => {
    if (!amount) return;
    const last = found.at(-1);
    if (last && place - last[1] < space) last[1] = place + 1;
    else found.push([place, place + 1]);
  });
  return found;
}

function linesOf(picture) {
  const { naturalWidth: width, naturalHeight: height } = picture;
  const context = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
  context.drawImage(picture, 0, 0);
  const { data } = context.getImageData(0, 0, width, height);
  const isInk = (x, y) => data[4 * (y * width + x) + 1] < INK;
  const rows = new Array(height + 1).fill(0);
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) rows[y] += isInk(x, y);
  return runs(rows, 1).map(([top, bottom]) => {
    const columns = new Array(width).fill(0);
    let baseline = bottom;
    for (let y = top + 1; y <= bottom; y++) {
      for (let x = 0; x < width; x++) columns[x] += isInk(x, y - 1);
      if (rows[y - 1] - rows[y] > rows[baseline - 1] - rows[baseline]) baseline = y;
    }
    const words = runs(columns, WORD_SPACE);
    const left = words[0][0], right = words.at(-1)[1], tall = bottom - top;
    const isProse = tall > TYPE * 0.4 && tall < TYPE * 1.6 && left < INDENT && runs(columns, COLUMN_SPACE).length === 1;
    return { top, bottom, baseline, words, left, right, isProse, isFull: right > width - INDENT };
  });
}

function cutOut(picture, left, right, top, bottom, baseline = bottom) {
  const em = (pixels) => `${pixels / TYPE}em`;
  const piece = document.createElement("span");
  Object.assign(piece.style, {
    width: em(right - left),
    height: em(bottom - top),
    verticalAlign: em(baseline - bottom),
    backgroundPosition: `${em(-left)} ${em(-top)}`,
    backgroundSize: em(picture.naturalWidth),
  });
  return piece;
}

// Lines that aren't prose, such as a fraction or a matrix, stay together as they are printed.
function* piecesOf(picture, lines) {
  for (let next = 0; next < lines.length; ) {
    const line = lines[next++];
    if (line.isProse) {
      for (const [n, [left, right]] of line.words.entries()) {
        const end = line.words[n + 1]?.[0] ?? right + WORD_SPACE + 2;
        yield cutOut(picture, left, end, line.top, line.bottom, line.baseline);
      }
      if (!line.isFull) yield document.createElement("br");
      continue;
    }
    const block = [line];
    while (lines[next] && !lines[next].isProse) block.push(lines[next++]);
    const left = Math.min(...block.map((each) => each.left));
    const right = Math.max(...block.map((each) => each.right));
    yield Object.assign(cutOut(picture, left, right, line.top, block.at(-1).bottom), { className: "whole" });
  }
}

async function reflow(picture) {
  await picture.decode().catch(() => null);
  const column = picture.parentElement;
  if (!picture.naturalWidth || !column || column.scrollWidth <= column.clientWidth) return;
  const flowed = Object.assign(document.createElement("span"), { className: "reflowed", role: "img", ariaLabel: picture.alt });
  if (!picture.alt) flowed.ariaHidden = "true";
  flowed.style.setProperty("--picture", `url(${JSON.stringify(picture.src)})`);
  flowed.append(...piecesOf(picture, linesOf(picture)));
  picture.replaceWith(flowed);
}

const nearby = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    nearby.unobserve(target);
    reflow(target);
  }
}, { rootMargin: "200%" });

function watchPictures() {
  for (const picture of document.querySelectorAll("img.crop:not(figure *, .is-table *)")) nearby.observe(picture);
}
new ResizeObserver(watchPictures).observe(document.body);
