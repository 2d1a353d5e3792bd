// Textures' pixels. Files are read by the plugin, inside the scope, and reach Blockbench as data URLs.

import type { BbProject, BbTexture } from '../blockbench/model';
import { fromBase64, includesText, toBase64 } from '../bytes';
import { Refusal, refuse } from '../errors';
import { MAX_FILE_BYTES, MAX_IMAGE_SIDE, MAX_LOADED_PIXELS } from '../protocol';
import type { Confined, Folder } from '../scope/folder';
import { findTexture, need } from './lookup';

const PNG_URL = 'data:image/png;base64,';
const PNG_SIGNATURE = '89504e470d0a1a0a';
const PNG_LAST_CHUNK = 'IEND';
const LOAD_LIMIT_MS = 5000;
/** Blockbench's error numbers. */
const FILE_ERROR = 1;
const LEFT_TO_CHILD_MODEL = 3;

const loadOf = (image: HTMLImageElement) =>
  new Promise<boolean>((resolve) => {
    const done = new AbortController();
    for (const type of ['load', 'error']) {
      const listener = () => {
        done.abort();
        resolve(type === 'load');
      };
      image.addEventListener(type, listener, { signal: done.signal });
    }
  });

function pngSize(base64: string): [number, number] | undefined {
  const header = fromBase64(base64.slice(0, 32));
  if (header.length < 24 || header.toString('hex', 0, 8) !== PNG_SIGNATURE) return undefined;
  return [header.readUInt32BE(16), header.readUInt32BE(20)];
}

/** Undefined unless `source` is the data URL of a PNG. */
export function pixelCount(source: string): number | undefined {
  const size = source.startsWith(PNG_URL) ? pngSize(source.slice(PNG_URL.length)) : undefined;
  return size && size[0] * size[1];
}

/** Counts the pixels that one command loads, before Blockbench draws any. */
export class LoadedPixels {
  private count = 0;

  add(source: string): void {
    this.count += pixelCount(source) ?? 0;
    if (this.count > MAX_LOADED_PIXELS) throw refuse.tooManyPixels(MAX_LOADED_PIXELS);
  }
}

async function decode(source: string): Promise<HTMLImageElement | undefined> {
  const image = new Image();
  image.src = source;
  return (await loadOf(image)) ? image : undefined;
}

/** A PNG that decodes and is within the size limit. Its `src` is a data URL. */
export async function pngImage(base64: string): Promise<HTMLImageElement | undefined> {
  const size = pngSize(base64);
  return size && Math.max(...size) <= MAX_IMAGE_SIDE ? decode(PNG_URL + base64) : undefined;
}

/** The image in a data URL of any type. */
export async function embeddedImage(source: string): Promise<HTMLImageElement | undefined> {
  if (source.startsWith(PNG_URL)) return pngImage(source.slice(PNG_URL.length));
  return source.startsWith('data:') ? decode(source) : undefined;
}

export type Picture = HTMLImageElement | HTMLCanvasElement;

/** Also gives the canvas the picture's size. */
export function drawOn(canvas: HTMLCanvasElement, picture: Picture): HTMLCanvasElement {
  const isImage = picture instanceof HTMLImageElement;
  [canvas.width, canvas.height] = isImage
    ? [picture.naturalWidth, picture.naturalHeight]
    : [picture.width, picture.height];
  if (canvas.width > 0 && canvas.height > 0) canvas.getContext('2d')?.drawImage(picture, 0, 0);
  return canvas;
}

/** Undefined if the file is absent, too large, cut short or no PNG. */
export async function fileImage(folder: Folder, path: Confined): Promise<HTMLImageElement | undefined> {
  try {
    const bytes = folder.read(path, MAX_FILE_BYTES);
    // Chromium shows as much of a picture as there is, but the game refuses it.
    return includesText(bytes, PNG_LAST_CHUNK) ? await pngImage(toBase64(bytes)) : undefined;
  } catch (cause) {
    if (cause instanceof Refusal) return undefined;
    throw cause;
  }
}

/** Starts showing the texture's `source`, or Blockbench's placeholder if it has none. */
export function startLoading(texture: BbTexture): void {
  const { img } = texture;
  texture.keep_size = true;
  if (texture.source) texture.load();
  else texture.loadEmpty(texture.name.startsWith('#') ? LEFT_TO_CHILD_MODEL : FILE_ERROR);
  // After an error, Blockbench loads its placeholder.
  const loading: Promise<void> = loadOf(img)
    .then((loaded) => loaded || loadOf(img))
    .then(() => {
      if (img.mcp_loading !== loading) return;
      img.mcp_loading = undefined;
      // Blockbench would draw the layers only when a person next edits them.
      if (texture.layers_enabled) drawOn(texture.canvas, img);
    });
  img.mcp_loading = loading;
}

export const isLoading = ({ img }: BbTexture): boolean => img.mcp_loading !== undefined || !img.complete;

const givenUp = new WeakSet<BbTexture>();

/** Waits for the tab's textures to load. One that took too long is not waited for again. */
export async function texturesLoaded(tab: BbProject): Promise<void> {
  const loading = tab.textures.filter((texture) => isLoading(texture) && !givenUp.has(texture));
  if (loading.length === 0) return;
  const limit = new Promise((resolve) => setTimeout(resolve, LOAD_LIMIT_MS));
  await Promise.race([limit, Promise.all(loading.map(async ({ img }) => img.mcp_loading ?? loadOf(img)))]);
  for (const texture of loading) if (isLoading(texture)) givenUp.add(texture);
}

export const base64Of = (canvas: HTMLCanvasElement): string => canvas.toDataURL('image/png').slice(PNG_URL.length);

async function pixelsOf(texture: BbTexture): Promise<string | null> {
  if (texture.error || isLoading(texture)) return null;
  if (texture.source.startsWith(PNG_URL)) return texture.source.slice(PNG_URL.length);
  // A 2D canvas would premultiply alpha, which changes the colours of translucent pixels.
  const bitmap = await createImageBitmap(texture.img, { premultiplyAlpha: 'none', colorSpaceConversion: 'none' });
  const canvas = Object.assign(document.createElement('canvas'), { width: bitmap.width, height: bitmap.height });
  canvas.getContext('bitmaprenderer')?.transferFromImageBitmap(bitmap);
  return base64Of(canvas);
}

export function readPixels(uuids: string[]): Promise<(string | null)[]> {
  return Promise.all(uuids.map((uuid) => need(findTexture, uuid)).map(pixelsOf));
}
